package intent

import (
	"strings"
	"testing"
)

func TestOverviewsAreRecognised(t *testing.T) {
	for text := range strings.Lines(`overview
Give me an overview
give me a high-level overview of this repository.
What is this repo?
what's this project about
What does this codebase do?
How is the code organized?
How does this project work?
Explain the architecture
Explain this code base to me like I'm five
Describe the project structure and its main entry points
Summarize this repository
Walk me through the codebase
Give me a tour
Show me around
I'm new here, where should I start?
I just joined the payments team. Can you help me understand this repo?
What are the main components and how do they fit together?
Tell me about this library
What's in this folder?
Help me get up to speed
Get familiar with the codebase
What is the purpose of this package?
Give me the big picture before I start contributing to this project
Give me an overview of this repo: what it is, how it's laid out, and how it is built and tested.
Can you give me a bird's-eye view of the project's architecture?
What am I looking at?
repo structure
I've never seen this codebase before. What should I know?
Introduce me to this project
Provide a comprehensive overview of the project: purpose, key directories, conventions and data flow
Onboard me`) {
		if o := Parse(text).Overview; o == nil || o.Subject != "" {
			t.Errorf("%q: got %+v", text, o)
		}
	}
}

func TestAnOverviewMayNameItsSubject(t *testing.T) {
	for text, want := range map[string]Overview{
		"What is Flask?":                            {"flask", false},
		"Give me an overview of Uptime Kuma":        {"uptime kuma", false},
		"overview of the authentication":            {"authentication", false},
		"explain the architecture of `src/server/`": {"src/server", true},
		"What does the pager package do?":           {"pager", true},
	} {
		if got := Parse(text).Overview; got == nil || *got != want {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestSpecificIntentsAreNoOverview(t *testing.T) {
	for text := range strings.Lines("What is `Flask`?\n" + `Where is the overview?
where is Overview defined
The overview page crashes on load
The overview is not shown
Add an overview to the README
Update the project structure
Give me an overview of how retries are scheduled
Give me an overview of the tests
Give me an overview of the data model
What does this project use?
Give me an overview of the repo, focusing on caching
What is this repo? And where is the retry logic?
I'm looking at the router. Give me an overview
I'm getting a crash in this project, give me an overview
How does this project handle errors?
What does this project use for logging?
What license does this repo have?
How do I run the tests?
How does the app start?
Where do I start the service?
What is a package?
What does the build do?
What does this function do?
Which architecture is used?
Explain the layout of the packet header in the parser
Explain the code that reads files
who calls overview()`) {
		// One with a subject is left for the tree to refuse.
		if o := Parse(text).Overview; o != nil && (o.Subject == "" || o.Subject == "flask") {
			t.Errorf("%q: got %+v", text, o)
		}
	}
	if report := "Project structure\n\n```\nsrc/\n```"; Parse(report).Overview != nil {
		t.Errorf("%q is an overview", report)
	}
}

func TestExemplarsAreFound(t *testing.T) {
	for text, want := range map[string]string{
		"Add a monitor type like the RabbitMQ one":                                                             "RabbitMQ",
		"add a monitor type like the rabbitmq monitor":                                                         "rabbitmq",
		"Add Kafka support similar to the existing RabbitMQ monitor.":                                          "RabbitMQ",
		"Create a provider modelled on the Google Chat provider":                                               "Google Chat",
		"Implement `sha512sum` the same way as `sha256sum`":                                                    "sha256sum",
		"Support Valkey as we did for Redis":                                                                   "Redis",
		"Add a NATS monitor. Use server/types/rabbitmq.js as a template":                                       "rabbitmq",
		"I'd like a new exporter, just like the one for Jaeger, with retries":                                  "Jaeger",
		"Add a notifier like Slack or Discord":                                                                 "Slack, Discord",
		"Add a notifier like Slack and update the docs":                                                        "Slack",
		"Add a flag analogous to --dry-run":                                                                    "dry-run",
		"New cop based on Style/RedundantSort":                                                                 "RedundantSort",
		"Add a TOML binding following the existing yaml binding":                                               "yaml",
		"How do I add a backend like the S3 one?":                                                              "S3",
		"Add a Kafka monitor. It should work like RabbitMQ's":                                                  "RabbitMQ",
		"Add a hash based on the content":                                                                      "",
		"I would like to add retries":                                                                          "",
		"It looks like Redis drops new keys":                                                                   "",
		"Printer doesn't support Min\n\nIt works like NumPy. " + strings.Repeat("It fails. ", 50):              "",
		"Add a Kafka monitor\n\n" + strings.Repeat("It polls. ", 50) + "Follow the existing RabbitMQ monitor.": "RabbitMQ",
		"Add a route like this":                                                                                "",
		"Why does the parser behave like Python":                                                               "",
		"Crash on start\n\nI add a key like Redis. " + strings.Repeat("It fails. ", 50):                        "",
	} {
		var got []string
		for _, e := range Parse(text).Exemplars {
			got = append(got, strings.Join(e.Words, " "))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%.80q: got %q, want %q", text, got, want)
		}
	}
}
