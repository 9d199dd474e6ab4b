package engine

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"resident/internal/answer/claim"
	"resident/judge"
)

func TestTheFirstKindThatAppliesAnswers(t *testing.T) {
	files := studio()
	maps.Copy(files, monitors())
	e := files.ranked(t)
	const analogy = "Add a monitor type like the RabbitMQ one"
	for _, c := range []struct{ intent, kind, want string }{
		{overviewAsked, "", "overview"},
		{analogy, "", "feature"},
		{"who calls paintWall", "", "question"},
		{"how is a wall painted", "", "question"},
		{overviewAsked, "question", "question"},
		{analogy, "question", "question"},
		{analogy, "overview", "overview"},
		{"let users paint walls twice", "feature", "feature"},
		{"介绍一下这个项目", "overview", "overview"},
		{"", "overview", "overview"},
	} {
		r, err := e.Build(t.Context(), BuildRequest{Intent: c.intent, Kind: c.kind})
		if err != nil {
			t.Fatalf("%+v: %v", c, err)
		}
		if got := r.Report().Kind; got != c.want || strings.Contains(r.Text, claim.LayoutHead) != (c.want == "overview") {
			t.Errorf("%+v: the kind is %s in:\n%.600s", c, got, r.Text)
		}
	}
	if _, err := e.Build(t.Context(), BuildRequest{Intent: question, Kind: "change"}); !isKind(err, Usage) {
		t.Errorf("a kind that cannot be named: %v", err)
	}
}

func TestABaseOutranksAnyKind(t *testing.T) {
	r := newRepo(t, market)
	r.edit(halfDone)
	e := open(t, Config{Roots: []string{r.dir}})
	for _, kind := range []string{"", "overview", "feature", "question"} {
		if got := build(t, e, BuildRequest{Intent: overviewAsked, Kind: kind, Base: "HEAD"}).Answered; got != "change" {
			t.Errorf("with the kind %q, %s answers", kind, got)
		}
	}
}

func TestAnIntentInAnotherLanguageIsToldHowToAsk(t *testing.T) {
	e := studio().ranked(t)
	const advice = "give `kind` or ask in English"
	for _, intent := range []string{
		"Gib mir einen Überblick über dieses Repository", "介绍一下这个项目", "Дай обзор проекта",
		"Añade un pincel como el de Wall", "Dame una vista general del repositorio", "Voeg een kwast toe zoals Wall",
	} {
		req := auto(intent)
		says(t, build(t, e, req).Text, advice)
		req.Kind = "question"
		says(t, build(t, e, req).Text, "!"+advice)
	}
	for _, intent := range []string{"paint wall length", "why is the café's wall not painted", "paintWall", "wall lenxth"} {
		says(t, build(t, e, auto(intent)).Text, "!"+advice)
	}
}

func TestAQuestionAboutHistoryIsSentToGit(t *testing.T) {
	e := depot().ranked(t)
	for intent, want := range map[string]string{
		"who changed the burst limit":             "git blame",
		"When was `MAX_BURST` last modified?":     "git log",
		"which commit introduced spare_room":      "git log",
		"who wrote RateLimiter":                   "git blame",
		"who changes the bucket":                  "!git ",
		"when is a refund created":                "!git ",
		"who calls spare_room":                    "!git ",
		"why is the record of a parcel not added": "!git ",
	} {
		says(t, build(t, e, auto(intent)).Text, want)
	}
}

// A judge that only passes the request on is as the embedded one, so the engine has no other path to that.
func TestTheEmbeddedJudgeGivesTheSameBehindAnother(t *testing.T) {
	dir := depot().write(t)
	wrapper := judgeFunc(judge.Embedded{}.Judge)
	direct, wrapped := open(t, Config{Roots: []string{dir}}), open(t, Config{Roots: []string{dir}, Judge: wrapper})
	for _, req := range []BuildRequest{auto("when does the limiter allow a client's bucket"), auto("hinder guests", "bucket"), {}} {
		if got, want := build(t, wrapped, req).Text, build(t, direct, req).Text; got != want {
			t.Errorf("%q gives:\n%s\nand not:\n%s", req.Intent, got, want)
		}
	}
}

func TestGradedSaysWhatTheGuaranteeWouldCost(t *testing.T) {
	e, req := depot().ranked(t), auto("how is a refund cancelled")
	graded := build(t, e, req)
	req.Coverage = "atoms"
	added := build(t, e, req).Tokens - graded.Tokens
	var thousands, rest int
	_, offer, _ := strings.Cut(graded.Text, "Coverage `atoms` adds every name, for about ")
	if _, err := fmt.Sscanf(offer, "%d,%d tokens.", &thousands, &rest); err != nil || 1000*thousands < added*3/4 || 1000*thousands > added*5/4 {
		t.Errorf("it adds %d tokens, and the header says %.60q (%v)", added, offer, err)
	}
	says(t, build(t, e, BuildRequest{Intent: req.Intent, Coverage: "graded", Budget: 5000}).Text, "and a `budget` to match")
}

func TestAGivenBudgetIsFilledWithEvidenceAndThenWithAtoms(t *testing.T) {
	const budget = 6000
	broad := build(t, depot().ranked(t), BuildRequest{Intent: "what happens to a record of an invoice or a parcel", Coverage: "graded", Budget: budget})
	if broad.Plan.Evidence < budget*8/10 {
		t.Errorf("%d tokens of %d are evidence", broad.Plan.Evidence, budget)
	}
	narrow := build(t, mall().open(t), BuildRequest{Coverage: "graded", Budget: 2000})
	says(t, narrow.Text, "Coverage: graded", "with every atom of", "CartFullError")
	if narrow.Tokens < 1800 {
		t.Errorf("it takes %d tokens of 2,000", narrow.Tokens)
	}
}
