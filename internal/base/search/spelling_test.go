package search

import (
	"slices"
	"testing"

	"resident/internal/base/lines"
)

func TestANameIsFoundInEverySpelling(t *testing.T) {
	for name, fits := range map[string]map[Fit][]string{
		"rabbitmq": {
			Distinct: {"RabbitMQ", "RABBIT_MQ", "rabbit-mq.js", "Rabbit MQ", "this.rabbitmqNodes", "useRabbitMq", "librabbitmq", "rabbit/mq"},
			NoFit:    {"rabbit", "rabbit  mq", "rabbit\nmq", "rabbitm"},
		},
		"Google Chat": {Distinct: {"googlechat", "GoogleChat.vue", "google_chat_url"}, NoFit: {"google", "chat"}},
		"ping":        {Distinct: {"avgPing", "PING_COUNT", "pings", "ICMPPing", "ping6"}, Embedded: {"mapping", "pingdom"}},
		"slack":       {NoFit: {"this lack"}},
		"go":          {Distinct: {"main.go", "GoLexer"}, NoFit: {"algorithm"}},
		"sha1":        {Distinct: {"sha1sum", "SHA-1"}, Embedded: {"sha128"}},
		"钉钉":          {Distinct: {"发送钉钉消息"}},
		"-":           {NoFit: {"a-b"}},
	} {
		for want, texts := range fits {
			for _, text := range texts {
				if got := NewSpelling(name).In(text); got != want {
					t.Errorf("%q in %q: got %d, want %d", name, text, got, want)
				}
			}
		}
	}
}

func TestChanceLinesGiveWayToDistinctOnes(t *testing.T) {
	found, fit := NewSpelling("ping").Lines(lines.Of("mapping\nping(ping)\ntyping\nlastPing"))
	if !slices.Equal(found, []int{2, 4}) || fit != Distinct {
		t.Errorf("got %v at fit %d", found, fit)
	}
}

func TestParts(t *testing.T) {
	if got := Parts("RabbitMQMonitor sha256sum_file"); !slices.Equal(got, []string{"Rabbit", "MQ", "Monitor", "sha256sum", "file"}) {
		t.Errorf("got %q", got)
	}
}
