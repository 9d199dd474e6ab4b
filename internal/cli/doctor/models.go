package doctor

import (
	"context"
	"errors"
	"fmt"

	"resident/internal/model/provider"
	"resident/internal/model/verdict"
)

// judge asks for a real verdict: a health route can answer while the model is down.
func judge(ctx context.Context, model *verdict.Config) Result {
	if model == nil {
		return passed("embedded, which needs no model and sends nothing out")
	}
	const fallback = "leave out --judge to use the embedded judge"
	config := *model
	config.CacheDir = "" // yesterday's verdict proves nothing
	c, err := verdict.New(config)
	if err != nil {
		return failed(err.Error(), "correct the --judge flags, or "+fallback)
	}
	answers, err := c.Ask(ctx, []verdict.Question{{Intent: sampleIntent, Kind: verdict.KindFileRead, Content: sample, Path: sampleFile}}, nil)
	if err != nil {
		return failed(err.Error(), "check the judge's server, key and model, or "+fallback)
	}
	if answers[0].Outcome == verdict.Dropped {
		return warned(c.Name()+" answered, but dropped the very function that the sample asks about", "try another --judge-model, or "+fallback)
	}
	return passed(fmt.Sprintf("%s gave a verdict on a sample: %s", c.Name(), answers[0].Outcome))
}

func modelProvider(ctx context.Context, config provider.Config) Result {
	c, err := provider.New(config)
	if errors.Is(err, provider.ErrNotConfigured) {
		return unset("none is set; only `resident ask` needs one")
	}
	if err == nil {
		err = c.Check(ctx)
	}
	if err != nil {
		return failed(err.Error(), "correct the provider's key, address or --model; if you do not use `resident ask`, unset its variables")
	}
	return passed(c.String() + " accepts the key and has the model")
}
