// Package cost turns the usage log into a bill.
//
// Every total is a provider's own count times a listed price. Estimates only
// ever divide such a total, and are marked.
package cost

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"resident/internal/model/usage"
)

// reportVersion is the format of the JSON report.
const reportVersion = 1

// Report is the bill for a whole log.
type Report struct {
	Version int `json:"version"`
	Bill
	PricesDate    string         `json:"prices_date"`
	Models        []Model        `json:"models"`        // by name
	Conversations []Conversation `json:"conversations"` // in the log's order
	DamagedLines  []int          `json:"damaged_lines,omitempty"`
}

// Model is the bill for one model.
type Model struct {
	Name string `json:"model"`
	Bill
	Listed      bool `json:"listed"`                      // the price table has it
	Unconfirmed bool `json:"price_unconfirmed,omitempty"` // some rate is a third party's report
}

// Conversation is the bill for one run of `resident ask`.
type Conversation struct {
	ID      string    `json:"id"`
	Started time.Time `json:"started"`
	Bill
	Input       Split    `json:"input"` // over all turns
	Turns       []Turn   `json:"turns"`
	Recalls     []Recall `json:"recalls"`
	CacheMisses []int    `json:"cache_misses"` // turn numbers
}

// Turn is the bill for one call.
type Turn struct {
	Number int    `json:"turn"`
	Model  string `json:"model"`
	Stop   string `json:"stop"`
	Bill
	Cache      Cache `json:"cache"`
	Folded     int   `json:"folded,omitempty"` // recalls folded just before it
	Input      Split `json:"input"`
	Cumulative Split `json:"cumulative_input"`
}

// Recall is what one tool result cost as input, on every turn that carried it.
type Recall struct {
	Number    int         `json:"recall"`
	Tool      string      `json:"tool"`
	FirstTurn int         `json:"first_turn"`
	Tokens    usage.Count `json:"tokens"` // its length on the first turn with known usage
	Turns     int         `json:"turns"`
	Billed    Share       `json:"billed"`
}

// Load reads the usage log and prices it. The models in the file at pricesPath,
// unless that is empty, replace or join the built-in ones.
func Load(logPath, pricesPath string) (*Report, error) {
	prices, err := loadPrices(pricesPath)
	if err != nil {
		return nil, err
	}
	log, err := usage.Read(logPath)
	if err != nil {
		return nil, err
	}
	r := &Report{Version: reportVersion, PricesDate: prices.Date, Models: []Model{}, Conversations: []Conversation{}, DamagedLines: log.Damaged}
	if len(log.Records) == 0 && len(log.Damaged) == 0 {
		none := usage.Of(0)
		r.Usage = usage.Usage{InputTotal: none, InputFresh: none, CacheWrite: none, CacheRead: none, Output: none}
		r.Dollars = &Dollars{}
	}
	models := map[string]Model{}
	for _, records := range byConversation(log.Records) {
		c := newConversation(records, prices)
		r.Conversations = append(r.Conversations, c)
		for _, t := range c.Turns {
			r.add(t.Bill)
			m := models[t.Model]
			p, listed := prices.find(t.Model)
			m.Name, m.Listed, m.Unconfirmed = t.Model, listed, p.Unconfirmed
			m.add(t.Bill)
			models[t.Model] = m
		}
	}
	for _, name := range slices.Sorted(maps.Keys(models)) {
		r.Models = append(r.Models, models[name])
	}
	return r, nil
}

// byConversation untangles the records of conversations that ran at once.
func byConversation(records []usage.Record) [][]usage.Record {
	var groups [][]usage.Record
	index := map[string]int{}
	for _, r := range records {
		i, ok := index[r.Conversation]
		if !ok {
			i, index[r.Conversation] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	for _, g := range groups {
		slices.SortStableFunc(g, func(a, b usage.Record) int { return cmp.Compare(a.Turn, b.Turn) })
	}
	return groups
}

func newConversation(records []usage.Record, prices table) Conversation {
	c := Conversation{ID: records[0].Conversation, Started: records[0].Time, Recalls: []Recall{}, CacheMisses: []int{}}
	var a attribution
	for _, r := range records {
		t := Turn{Number: r.Turn, Model: r.Model, Stop: r.Stop, Folded: r.Folded, Cache: a.cache(r)}
		t.Bill = Bill{Calls: 1, Usage: r.Usage, Dollars: prices.charge(r.Model, r.Usage)}
		if t.Dollars == nil {
			t.Unpriced = 1
		}
		if r.Usage.InputTotal.Known { // a turn without recalls spent nothing on them, which is not unknown
			t.Input.Recalled = Share{Tokens: usage.Of(0), Dollars: t.inputCost(0, 0)}
			c.Input.Recalled.add(t.Input.Recalled)
		} else {
			for _, p := range r.Parts {
				c.chargeRecall(p, r.Turn, Share{})
			}
		}
		offset := int64(0)
		for _, s := range a.divide(r) {
			share := Share{Tokens: usage.Of(s.tokens), Dollars: t.inputCost(offset, s.tokens), Estimated: s.estimated}
			t.Input.of(s.Kind).add(share)
			c.Input.of(s.Kind).add(share)
			share.Estimated = s.estimated || s.shared
			c.chargeRecall(s.Part, r.Turn, share)
			offset += s.tokens
		}
		t.Cumulative = c.Input
		if t.Cache == Miss || t.Cache == Partial {
			c.CacheMisses = append(c.CacheMisses, r.Turn)
		}
		c.add(t.Bill)
		c.Turns = append(c.Turns, t)
	}
	return c
}

// chargeRecall charges p, if it is a recall, for one more turn.
func (c *Conversation) chargeRecall(p usage.Part, turn int, share Share) {
	if p.Kind != usage.Recalled {
		return
	}
	i := slices.IndexFunc(c.Recalls, func(r Recall) bool { return r.Number == p.Recall })
	if i < 0 {
		i = len(c.Recalls)
		c.Recalls = append(c.Recalls, Recall{Number: p.Recall, Tool: p.Tool, FirstTurn: turn})
	}
	r := &c.Recalls[i]
	r.Tokens = cmp.Or(r.Tokens, share.Tokens)
	r.Turns++
	r.Billed.add(share)
}

// WriteJSON writes the report as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	if err := enc.Encode(r); err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	return nil
}
