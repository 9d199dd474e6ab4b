package judge

import (
	"cmp"
	"context"
	"time"

	"resident/internal/model/verdict"
)

// Values of [ModelConfig.Limit].
const (
	// DefaultLimit suits interactive use. A verdict takes seconds, and this
	// allows at most as many requests.
	DefaultLimit = 32
	// EverySegment sends the whole tree.
	EverySegment = -1
)

// A ModelConfig says which model judges, and how. Only Kind is always required.
type ModelConfig struct {
	// Kind is "paritok" for Paritok's hosted endpoint, or "openai" for any
	// OpenAI-compatible server.
	Kind string
	// URL is the base to which /compress or /chat/completions is added. The
	// default for "paritok" is the public service; "openai" has none.
	URL string
	// Model is the model's name on the server. The default is Paritok's, for
	// "paritok" and where PromptDir is set.
	Model string
	// Key, if set, is sent as a bearer token.
	Key string
	// PromptDir holds file_read.txt and other.txt, the system prompts of a
	// self-hosted Paritok model. Without it, "openai" prompts an instruct model.
	PromptDir string
	// Limit is how many of the embedded judge's best segments are sent, each
	// with its neighbours. The default is [DefaultLimit].
	Limit int
	// Window is the model's context, in its own tokens. The default is 8,192.
	Window int
	// Concurrency bounds the requests in flight. The default is 4 for "paritok"
	// and 2 for "openai".
	Concurrency int
	// CacheDir is where verdicts are kept between runs. If it is empty, none are.
	CacheDir string
	// Timeout bounds one request with its retries. The default is 90 seconds.
	Timeout time.Duration
	// AllowHTTPKey lets Key go unencrypted to an http:// URL beyond loopback.
	AllowHTTPKey bool
}

// NewModel returns a judge that has a model refine the verdicts of [Embedded].
// That judge sends source text to the configured server. NewModel itself sends
// nothing, and takes no setting from the environment. Errors name each setting
// by its command-line flag, such as --judge-url for URL.
//
// A segment that the model was asked about has the model's outcome, and the
// embedded one as its Prior. The judge fails if the key is refused, or if the
// model was asked and gave no real verdict at all.
func NewModel(config ModelConfig) (Judge, error) {
	config.Limit = cmp.Or(config.Limit, DefaultLimit)
	if config.Limit == EverySegment {
		config.Limit = 0
	}
	client, err := verdict.New(verdict.Config(config))
	if err != nil {
		return nil, err
	}
	return model{Client: client, limit: config.Limit}, nil
}

type model struct {
	*verdict.Client
	limit int
}

func (m model) Judge(ctx context.Context, req Request) (Ruling, error) {
	ruling, err := Embedded{}.Judge(ctx, Request{Intent: req.Intent, Words: req.Words, Files: req.Files})
	if err != nil {
		return Ruling{}, err
	}
	var packs []verdict.Pack
	for i, file := range req.Files {
		packs = append(packs, m.Packs(i, file.Segments)...)
	}
	packs = verdict.Best(packs, m.limit, func(file, segment int) (bool, float64) {
		v := ruling.Verdicts[file][segment]
		return v.Relevant(), v.Score
	})
	questions := make([]verdict.Question, len(packs))
	for i, p := range packs {
		questions[i] = verdict.Question{
			Intent:  req.Intent,
			Kind:    verdict.KindFileRead,
			Content: p.Text,
			Path:    req.Files[p.File].Path,
			Line:    req.Files[p.File].Segments[p.First].Start,
		}
	}
	answers, err := m.Ask(ctx, questions, req.Progress)
	if err != nil {
		return Ruling{}, err
	}

	for i, p := range packs {
		answer := answers[i]
		ruling.IntentShortened = ruling.IntentShortened || answer.IntentShortened
		var compressed *Compressed
		if answer.Outcome == verdict.Kept {
			segments := req.Files[p.File].Segments
			compressed = &Compressed{Start: segments[p.First].Start, End: segments[p.Last].End, Body: answer.Body}
		}
		for j := p.First; j <= p.Last; j++ {
			v := &ruling.Verdicts[p.File][j]
			v.Prior, v.Outcome, v.Compressed = v.Outcome, Outcome(answer.Outcome), compressed
		}
	}
	return ruling, nil
}
