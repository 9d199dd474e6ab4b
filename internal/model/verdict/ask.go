package verdict

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// maxOutages is how many requests in a row may fail through the server's fault,
// each after its retries, before the rest are given up. A server that fails
// every second request gets there once in about 500 requests.
const maxOutages = 8

// A job is one request, and the answer to every question that comes to it.
type job struct {
	prompt prompt
	key    cacheKey
	answer Answer // is Failed until the job is done
}

// Ask answers the questions, in their order, from the cache where it can.
// Questions that come to the same request share one answer.
//
// When the server stops answering, the questions that remain get the outcome of
// its last failure without being sent. Ask returns an error if ctx ends, if the
// key is refused, or if no answer at all is a real verdict. Verdicts are cached
// as they arrive, so a call that failed is resumed by the next.
//
// If progress is not nil it is told how many distinct requests are answered,
// in calls that do not overlap.
func (c *Client) Ask(ctx context.Context, questions []Question, progress func(done, total int)) ([]Answer, error) {
	answers := make([]Answer, len(questions))
	jobOf := make([]*job, len(questions))
	byKey := c.shared
	if byKey == nil {
		byKey = map[cacheKey]*job{}
	}
	fitter := fitter{window: c.window, intents: map[string]intent{}}
	var unanswered []*job
	for i, question := range questions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p, ok := fitter.fit(question, false)
		if !ok {
			jobOf[i] = &job{answer: failure(TooLarge, "the text does not fit the model's window: raise --judge-window if the model has a larger one")}
			continue
		}
		key := c.key(p)
		if c.isParitok() && question.Path != "" {
			// A text that fits only without numbers can still be dropped.
			if numbered, ok := fitter.fit(question, true); ok {
				p = numbered
			}
		}
		answers[i].IntentShortened = p.intentShortened
		if byKey[key] == nil {
			byKey[key] = &job{prompt: p, key: key, answer: c.recall(key)}
			if !byKey[key].answer.Cached {
				unanswered = append(unanswered, byKey[key])
			}
		}
		jobOf[i] = byKey[key]
	}

	r := round{client: c, progress: progress, done: len(byKey) - len(unanswered), total: len(byKey)}
	if err := r.run(ctx, unanswered); err != nil {
		return nil, err
	}
	for i, j := range jobOf {
		j.answer.IntentShortened = answers[i].IntentShortened
		answers[i] = j.answer
		if j.prompt.numbered {
			answers[i].Body = placeMarkers(j.answer.Body, questions[i])
		}
	}
	if len(answers) > 0 && !slices.ContainsFunc(answers, func(a Answer) bool { return !a.Outcome.IsFailure() }) {
		return nil, c.noVerdictError(answers)
	}
	return answers, nil
}

// ShareAnswers makes calls to Ask share their answers, failures included, as the
// questions of one call do, until stop is called. Meanwhile the calls must not
// overlap, and none may follow one that failed.
func (c *Client) ShareAnswers() (stop func()) {
	c.shared = map[cacheKey]*job{}
	return func() { c.shared = nil }
}

// A round sends the requests of one call to Ask.
type round struct {
	client   *Client
	progress func(done, total int)

	mu          sync.Mutex
	done, total int
	outages     int       // in a row
	lastReply   time.Time // when the model last answered, well or badly
	stoppedBy   *Answer
}

func (r *round) run(parent context.Context, jobs []*job) error {
	ctx, stop := context.WithCancel(parent)
	defer stop()
	r.report()

	var wg sync.WaitGroup
	for _, j := range jobs {
		if r.client.slots.Acquire(ctx, 1) != nil {
			break
		}
		wg.Go(func() {
			defer r.client.slots.Release(1)
			began := time.Now()
			answer := r.client.send(ctx, j.prompt)
			r.client.remember(j.key, answer)
			if ctx.Err() != nil && answer.Outcome == Transport {
				return // cancelled, which says nothing about the server
			}
			j.answer = answer
			if goOn := r.record(answer, began); !goOn {
				stop()
			}
		})
	}
	wg.Wait()

	switch {
	case parent.Err() != nil:
		return parent.Err()
	case r.stoppedBy == nil:
		return nil
	case r.stoppedBy.Outcome == Unauthorised:
		return fmt.Errorf("%s stopped (%s): %s", r.client.describe(), Unauthorised, r.stoppedBy.why)
	}
	for _, j := range jobs {
		if j.answer.Outcome == Failed {
			j.answer = *r.stoppedBy
		}
	}
	r.done = r.total
	r.report()
	return nil
}

// record counts an answer, and reports whether more requests are worth sending.
func (r *round) record(answer Answer, began time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if answer.Outcome.IsOutage() {
		r.outages++
	} else {
		r.outages, r.lastReply = 0, time.Now()
	}
	// One slow request among answered ones is not a server that hangs.
	hangs := answer.timedOut && !r.lastReply.After(began)
	if answer.Outcome == Unauthorised || (r.stoppedBy == nil && (hangs || r.outages >= maxOutages)) {
		r.stoppedBy = &answer
	}
	if r.stoppedBy != nil {
		return false
	}
	r.done++
	r.report()
	return true
}

func (r *round) report() {
	if r.progress != nil && r.total > 0 {
		r.progress(r.done, r.total)
	}
}

// describe leaves out the URL's path and query, where gateways put secrets.
func (c *Client) describe() string {
	return fmt.Sprintf("%s at %s://%s", c.Name(), c.url.Scheme, c.url.Host)
}

// noVerdictError counts the failures and explains the commonest.
func (c *Client) noVerdictError(answers []Answer) error {
	outcomes, causes := map[Outcome]int{}, map[string]int{}
	var commonest string
	for _, a := range answers {
		outcomes[a.Outcome]++
		causes[a.why]++
		if causes[a.why] > causes[commonest] {
			commonest = a.why
		}
	}
	var counts []string
	for outcome, n := range outcomes {
		counts = append(counts, fmt.Sprintf("%s %d", outcome, n))
	}
	slices.Sort(counts)
	return fmt.Errorf("%s gave no verdict (%s): %s", c.describe(), strings.Join(counts, ", "), commonest)
}
