package engine

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"resident/internal/answer/claim"
	"resident/judge"
)

// studio is a monorepo whose app uses its two packages.
func studio() tree {
	files := tree{
		"README.md": "# Studio\n\n[![ci](https://example.com/badge.svg)](https://example.com/ci) [![npm](https://example.com/npm.svg)](https://example.com/npm)\n\n" +
			"Studio draws floor plans.\n\n## Sponsors\n\nOur thanks go to all of the many kind people and companies who pay for this.\n",
		"CONTRIBUTING.md": "# Contributing\n\nBe kind to each other, and sign the agreement before you send us anything at all.\n\n" +
			"## Project structure\n\nThe app is thin, and the packages do the work.\n\n## Checks\n\nWe ask that every change is checked on your own machine first.\n\n    yarn lint\n    yarn test\n",
		"package.json":                 "{\n  \"name\": \"studio\",\n  \"workspaces\": [\"packages/*\"],\n  \"scripts\": {\n    \"test\": \"vitest\"\n  }\n}\n",
		"packages/geo/package.json":    "{\n  \"name\": \"@studio/geo\",\n  \"description\": \"Points and walls. No drawing\"\n}\n",
		"packages/geo/src/index.ts":    "export * from \"./wall\";\n",
		"packages/geo/src/wall.ts":     "export class Wall {\n  length = 0;\n}\n\nexport function unusedHelper(): void {}\n",
		"packages/paint/package.json":  "{\n  \"name\": \"@studio/paint\"\n}\n",
		"packages/paint/src/brush.ts":  "import { Wall } from \"@studio/geo\";\n\nexport function paintWall(\n  wall: Wall,\n): void {}\n",
		"packages/paint/src/a.test.ts": "import { start } from \"../../../app/main\";\n",
		"app/main.ts":                  "import { paintWall } from \"../packages/paint/src/brush\";\nimport geo from \"geo\";\n\nexport function start() {}\n",
		"logo.png":                     "\x89PNG\x00",
	}
	for i := range 40 {
		var text strings.Builder
		text.WriteString("import { Wall } from \"@studio/geo\";\n")
		for j := range 40 {
			fmt.Fprintf(&text, "export function overviewOfRoom%d_%d(wall: Wall) {\n  return wall.length;\n}\n", i, j)
		}
		files[fmt.Sprintf("app/room%d.ts", i)] = text.String()
	}
	return files
}

const overviewAsked = "Give me an overview"

func TestAnOverviewQuotesAndCountsAMonorepo(t *testing.T) {
	r := build(t, studio().ranked(t), auto(overviewAsked))
	says(t, r.Text, "Studio draws floor plans.", "!badge.svg", "!Our thanks", "The app is thin", "!Be kind", `"workspaces"`, `"test": "vitest"`, "yarn test",
		"Entry points: app/main.ts packages/geo/src/index.ts\n", "Manifests: package.json packages/geo/package.json packages/paint/package.json\n",
		" .ts -> packages/geo/(40) packages/paint/(1)\n", `"Points and walls"`, "!-> app/", "! app/(",
		"packages/geo/src/wall.ts:1-3 41 export class Wall\n", "packages/paint/src/brush.ts:3-5 1 export function paintWall( wall: Wall, ): void",
		"!return wall.length", "!Nothing bears", "!"+claim.AbsentHead)
	if r.Tokens > 6000 {
		t.Errorf("it takes %d tokens", r.Tokens)
	}
}

func TestAnOverviewKeepsToEveryBudgetAndCoverage(t *testing.T) {
	e := studio().ranked(t)
	for _, coverage := range coverages {
		for _, budget := range []int{AutoBudget, 900, 2000, 30_000} {
			if coverage == "atoms" && budget > 0 && budget < 30_000 {
				continue
			}
			r := build(t, e, BuildRequest{Intent: overviewAsked, Budget: budget, Coverage: coverage})
			says(t, r.Text, "# Studio", claim.LayoutHead, "export class Wall")
			if coverage == "atoms" {
				says(t, r.Text, "Coverage: every atom", "overviewOfRoom39_39")
			}
		}
	}
}

func TestAnOverviewOfOneFolder(t *testing.T) {
	e := studio().ranked(t)
	byPath := auto("what is in this folder?")
	byPath.Path = "packages/geo"
	for _, req := range []BuildRequest{byPath, auto("explain the geo package"), auto("overview of packages/geo")} {
		says(t, build(t, e, req).Text, "Points and walls. No drawing", "Entry points: packages/geo/src/index.ts\n", "export class Wall", "!floor plans", "!paintWall")
	}
}

func TestOnlyTheProjectsNameMakesAnOverview(t *testing.T) {
	e := studio().ranked(t)
	for intent, want := range map[string]bool{"What is Studio?": true, "What is Wall?": false, "overview of paint": false, "overview of the missing/ folder": false} {
		if got := build(t, e, auto(intent)).Answered == "overview"; got != want {
			t.Errorf("%q: got %t", intent, got)
		}
	}
}

func TestAnOverviewNeedsNoReadmeAndNoJudge(t *testing.T) {
	files := tree{
		"go.mod":          "module example.com/post\n",
		"Makefile":        "test:\n\tgo test ./...\n",
		"cmd/post/run.go": "// Post delivers mail.\n" + strings.Repeat("//\n", 100) + "package main\n\nimport (\n\t\"log\"\n\t\"example.com/post/queue\"\n)\n\nfunc main() { queue.Open() }\n",
		"queue/queue.go":  "// Copyright 2020.\n\n// Package queue keeps mail in order. It is safe.\npackage queue\n\nfunc Open() {}\n",
		"log/log.go":      "package log\n",
	}
	refusing := judgeFunc(func(context.Context, judge.Request) (judge.Ruling, error) { return judge.Ruling{}, context.Canceled })
	r := build(t, open(t, Config{Roots: []string{files.write(t)}, Judge: refusing}), BuildRequest{Intent: overviewAsked, Coverage: "evidence"})
	says(t, r.Text, "// Post delivers mail.", "go test ./...", "Entry points: cmd/post/run.go", ".go -> queue/(1)\n", `"Package queue keeps mail in order"`, "queue/queue.go:6-6 1 func Open()")
	if shown := r.Shown["cmd/post/run.go"]; len(shown) != 1 || shown[0].End > 60 {
		t.Errorf("it shows %v of a source file", shown)
	}
}

func TestImportsAreTiedToFoldersInEachLanguage(t *testing.T) {
	for language, c := range map[string]struct {
		files tree
		want  string
	}{
		"python": {tree{"web/a.py": "import json\nfrom core.db import open\n", "core/__init__.py": "", "core/db.py": "", "core/json/__init__.py": ""}, "core/"},
		"rust":   {tree{"web/Cargo.toml": "[package]\nname = \"web\"\n[dependencies]\nmy-core = { path = \"../core\" }\n", "core/src/lib.rs": "pub mod db;\n", "web/src/lib.rs": "use my_core::{db::Row, x};\n", "core/Cargo.toml": "[package]\nname = \"my-core\"\n", "core/src/db.rs": ""}, "core/"},
		"java":   {tree{"web/A.java": "package a.web;\nimport a.core.Db;\nimport java.util.List;\n", "core/Db.java": "package a.core;\n"}, "core/"},
		"php":    {tree{"web/A.php": "<?php\nnamespace A\\Web;\nuse A\\Core\\Db;\n", "core/Db.php": "<?php\nnamespace A\\Core;\n"}, "core/"},
		"c":      {tree{"web/a.c": "#include <stdio.h>\n#include \"db.h\"\n", "core/db.h": ""}, "core/"},
		"ruby":   {tree{"web/a.rb": "require_relative '../core/db'\nrequire 'json'\n", "core/db.rb": ""}, "core/"},
	} {
		got := regexp.MustCompile(`(?m)^(\S+) \d+ \d+ .*-> (.*)$`).FindAllStringSubmatch(build(t, c.files.ranked(t), auto(overviewAsked)).Text, -1)
		if len(got) != 1 || got[0][1] != "web/" || got[0][2] != c.want+"(1)" {
			t.Errorf("%s: got %q", language, got)
		}
	}
}

// monitors has one kind of thing twice, and the RabbitMQ one wired in under many spellings.
func monitors() tree {
	files := tree{
		"types/rabbitmq.js":       "class RabbitMqMonitorType {\n  check() {\n    return fetchAlarms();\n  }\n}\n",
		"server/save.js":          strings.Repeat("bean.other = input.other;\n", 80) + "bean.rabbitmqNodes = input.nodes;\n" + strings.Repeat("bean.more = input.more;\n", 80),
		"db/2024 rabbit-mq.sql":   "alter table monitor add nodes text;\n",
		"deploy/env.sh":           "echo $RABBIT_MQ_URL\n",
		"package-lock.json":       "{\n\"librabbitmq\": 1\n}\n",
		"public/RabbitMQ (1).png": "\x89PNG\x00",
		"docs/pets.md":            "A rabbit is not a queue.\n",
	}
	for i := range 12 {
		files[fmt.Sprintf("types/t%d.js", i)] = "class OtherMonitorType {}\n"
	}
	return files
}

func TestEveryFileThatHoldsTheModelIsShownOrNamed(t *testing.T) {
	e := monitors().ranked(t)
	for _, intent := range []string{"Add a monitor type like the RabbitMQ one", "add kafka, the same way as the rabbitmq monitor", "Add a class like `RabbitMqMonitorType`"} {
		for _, coverage := range coverages {
			req := auto(intent)
			req.Coverage = coverage
			says(t, build(t, e, req).Text, "is in the text or path of 6 files", "bean.rabbitmqNodes = input.nodes;", "return fetchAlarms();", "alter table monitor", "echo $RABBIT_MQ_URL",
				string(claim.InSkipped)+": package-lock.json:2-2\n", `"public/RabbitMQ (1).png"`)
		}
	}
	says(t, build(t, e, auto("Add a monitor like the Kafka one")).Text, `"Kafka" is in the text or path of 0 files`)
	says(t, build(t, e, auto("add a check that runs like clockwork")).Text, "!"+claim.HoldersHead)
}

func TestHoldersThatCannotBeNamedAreCounted(t *testing.T) {
	files := monitors()
	for i := range 300 {
		files[fmt.Sprintf("plugins/plugin%d.js", i)] = "useRabbitMq();\n"
	}
	e := files.ranked(t)
	req := auto("Add a monitor type like the RabbitMQ one")
	says(t, build(t, e, req).Text, "306 files", "plugins/plugin299.js", "!"+"No room to name")
	req.Budget = 1500
	says(t, build(t, e, req).Text, "306 files", "No room to name")
}

func TestTheVerifierFindsAFalseOverviewOrAnalogy(t *testing.T) {
	files := studio()
	maps.Copy(files, monitors())
	e := files.ranked(t)
	const analogy = "Add a monitor type like the RabbitMQ one"
	for _, c := range []struct{ intent, old, new, want string }{
		{overviewAsked, "export class Wall", "export class Door", "a signature is not in"},
		{overviewAsked, "\napp/ 41 ", "\napp/ 40 ", "its size is off"},
		{overviewAsked, "\napp/ 41 ", "\napp/ 41 1", "its size is off"},
		{overviewAsked, "Entry points: ", "Entry points: app/none.ts ", "not resident"},
		{analogy, string(claim.InSkipped) + ": package-lock.json:2-2\n", "", "package-lock.json: not accounted for"},
		{analogy, "package-lock.json:2-2", "package-lock.json:1-1", "neither shown nor pointed at"},
		{analogy, " package-lock.json:2-2", " package-lock.json:2-2 docs/pets.md", "not in just those"},
		{analogy, "of 6 files, all", "of 5 files, all", "is in 6 files"},
	} {
		r := build(t, e, BuildRequest{Intent: c.intent, Budget: AutoBudget, Coverage: "evidence"})
		err := verifyWith(t, r, c.old, c.new)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q: got %v", c.new, c.old, err)
		}
	}
}
