package ledger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"resident/ledger"
	"resident/segment"
)

// spell writes atoms as "a | b:kind", leaving out the kind of an identifier.
func spell(atoms []ledger.Atom) string {
	entries := make([]string, len(atoms))
	for i, a := range atoms {
		if entries[i] = a.Text; a.Kind != ledger.Identifier {
			entries[i] += ":" + a.Kind.String()
		}
	}
	return strings.Join(entries, " | ")
}

var samples = []struct{ name, path, text, want string }{
	{"compound names", "a.py", "total = max_size + maxSize + sha256(_private)\n", "max_size | maxSize | sha256 | _private"},
	{"dotted names", "a.py", "os.path.join(a, self.url)\n", "os.path.join | self.url"},
	{"a short list of numbers", "a.py", "x = (301, 302, 303, 307, 308)\n", "301:number | 302:number | 303:number | 307:number | 308:number"},
	{"a row of a table", "a.py", "x = (101,1801, 1506, 255,1431, 198, 9, 802) # 4096\n", "4096:number"},
	{"scoped names", "a.rs", "let v = std::mem::take(x);\n", "std::mem::take"},
	{"capitals in code only", "a.go", "var r Request // Send it\n", "Request"},
	{"a call in a comment", "a.go", "// See Flush() first.\n", "Flush"},
	{"block comment", "a.c", "/* Plain words,\n   max_len */ Buffer b;\n", "max_len | Buffer"},
	{"docstring", "a.py", "\"\"\"Return the\nread_timeout.\"\"\"\nx = None\n", "read_timeout"},
	{"one word in a string", "a.py", "h.pop(\"Authorization\")\nprint(\"Not found\")\n", "h.pop | Authorization"},
	{"template string", "a.ts", "const s = `Hello\nthere` + Name\n", "Name"},
	{"lifetimes", "a.rs", "fn f<'a>(x: &'a Item, y: &'a Other)\n", "f | Item | Other"},
	{"an apostrophe", "a.rb", "x = Alpha ' Beta\n", "Alpha | Beta"},
	{"a continued string", "a.c", "s = \"One \\\nTwo\"; Three x;\n", "Three"},
	{"lua comment", "a.lua", "local x = Thing -- Other words\n", "Thing"},
	{"php attribute", "a.php", "<?php\n#[Route]\n# Other words\n", "Route"},
	{"a regex opens no comment", "a.js", "q.replace(/\\/*$/, '');\nuse(Widget, Store); /* Other */\n", "q.replace | Widget | Store"},
	{"a regex opens no string", "a.js", "s = /[`/]/;\nuse(Widget, `Other words`)\n", "Widget"},
	{"a division is no regex", "a.js", "x = a / Widget / 2 // Other\n", "Widget"},
	{"a glob opens no comment", "a.rs", "let s = \"a\nsrc/*\";\nlet w: Widget; /* Other */\n", "Widget"},
	{"a comment that never closes", "a.c", "/* a\nWidget w;\n", "Widget"},
	{"code in a template", "a.js", "s = `Other ${f(a, Widget, {b: `Nor this`})} \\` Words`; Store\n", "Widget | Store"},
	{"code in a string", "a.py", "s = f\"Other {Widget} words\"\n", "Widget"},
	{"a script has its own marks", "a.vue", "<p>it's</p><script>use(Widget) // Other\n</script><a #b :c=\"Store\">\n", "Widget | Store"},
	{"a cell of prose", "a.ipynb", "# %% cell 1 [markdown]\nOther words\n# %% cell 2\nx = Widget\n", "Widget"},
	{"declared by keyword", "a.js", "on(function retry() { if (x) { wait(y) } })\n", "retry"},
	{"declared by signature", "a.c", "static int\nmain(int argc)\n{\n  while(argc) {\n  }\n}\n", "main"},
	{"declared in a sample", "a.md", "The function returns.\n```\ndef refund(x) do\n```\n", "refund"},
	{"declared without a parse", "a.ml", "let rec refund x = settle (x) + other\n", "refund | settle"},
	{"clauses without a parse", "a.erl", "refund(0) -> ok. % other(1\n", "refund"},
	{"escapes", "a.py", `f("a\nContent", "\u00e4me\x80test", "\033[42m%08x", "a\nmax_size", "b/c\n")` + "\n", `\nmax_size | b/c:path`},
	{"no escape", "a.txt", `C:\new_dir and \textbf` + "\n", "new_dir"},
	{"a language's own words", "a.py", "x = None or True or Some\n", "Some"},
	{"another's own words", "a.go", "var x = None + int64(y)\n", "None"},
	{"a licence", "a.go", "// Copyright 2014 Ann Lee-Smith.\n// http://h/licenses/2.0\n// See max_size.\nvar a = b // Copyright 2015\n", "max_size | 2015:number"},
	{"encoded data", "a.go", "k := \"CiAgPGxpbmVhckdyYWRpZW50IGlkPSJncmFkLXVjZ2ct\"\n", ""},
	{"a range of characters", "a.go", "r := \"[a-z0-9_]x-y2\"\n", "x-y2"},
	{"tickets", "CHANGELOG.md", "Send 404 from send_file (#1234).\n", "404:number | send_file"},
	{"a namespace", "a.php", `<?php namespace Shop\Kiln;` + "\n", `Shop\Kiln | Shop | Kiln`},
	{"a hyphen before an escape", "a.ts", `s = "Bound-\r\n x"` + "\n", ""},
	{"subtraction", "a.go", "n := a-b\n", ""},
	{"hyphens in a string", "a.go", "h.Set(\"Content-Type\", \"utf-8\")\n", "h.Set | Content-Type | Content | Type | utf-8"},
	{"hyphens in prose", "a.md", "A well-known X-Forwarded-For, e.g. with --dry-run.\n", "X-Forwarded-For | --dry-run"},

	{"paths in prose", "a.md", "Edit src/app.py, ./run and/or /etc/hosts.\n", "src/app.py:path | ./run:path | /etc/hosts:path"},
	{"paths in strings", "a.js", "load('~/.cache/x', '@scope/pkg')\n", "~/.cache/x:path | @scope/pkg:path"},
	{"a windows path", "a.txt", `Open C:\tmp\notes.txt now` + "\n", `C:\tmp\notes.txt:path`},
	{"a field is no path", "a.py", "response.json()\n", "response.json"},
	{"an include", "a.c", "#include <sys/types.h>\n", "sys/types.h:path | types.h"},

	{"raise", "a.py", "raise ConfigError(x)\nraise exc\n", "raise ConfigError:error | ConfigError:error"},
	{"throw new", "A.java", "throw new IllegalStateException();\n", "throw new IllegalStateException:error | IllegalStateException:error"},
	{"throw a qualified name", "a.cpp", "throw std::runtime_error(m);\n", "throw std::runtime_error:error | std::runtime_error"},
	{"error codes", "a.md", "Gives ENOENT, ERR_CLOSED, ErrStale or HTTP 404, then exit code 2.\n",
		"ENOENT:error | ERR_CLOSED:error | ErrStale:error | HTTP 404:error | 404:number | exit code 2:error"},

	{"addresses", "a.md", "See https://example.com/a?b=1#c. Or [x](ftp://h/p).\n", "https://example.com/a?b=1#c:url | ftp://h/p:url"},
	{"an address is no comment", "a.py", "u = 'http://h/#top' + Rest\n", "http://h/#top:url | Rest"},
	{"a symbol in an address", "a.py", "u = 'https://☃.example/'\n", "https://☃.example/:url"},
	{"a symbol after an address", "a.md", "https://a.example→b\n", "https://a.example:url"},
	{"brackets in an address", "a.md", "[x](https://h/Foo_(bar)) (http://[::1]:80/a?b[]=1)\n", "https://h/Foo_(bar):url | http://[::1]:80/a?b[]=1:url"},
	{"an address for git", "a.md", "Clone git@host:acme/tool.\n", "git@host:acme/tool:url"},
	{"a route", "a.ts", "load('app/(auth)/[id].tsx')\n", "app/(auth)/[id].tsx:path | app/:path"},
	{"a pinned action", "a.yml", "- uses: acme/build@v4\n", "uses | acme/build:path | acme/build@v4:path"},
	{"variables and signals in prose", "a.md", "NOTE: $PORT and ${HOME} outlive SIGKILL.\n", "PORT | HOME | SIGKILL"},
	{"a command after variables", "a.sh", "CGO_ENABLED=0 go build\ncd web && npm ci\n", "CGO_ENABLED | go build:command | cd web && npm ci:command"},
	{"numbers", "a.go", "f(7, 42, 404, 0xFF, 3.14)\n", "404:number | 0xFF:number | 3.14:number"},
	{"a table of numbers", "a.go", "t = {101, 102, 103, 104, 105, 106, 107, 108}\nf(201, 202)\n", "201:number | 202:number"},
	{"versions and dates", "a.md", "Since v1.2.3, on 2024-01-31.\n", "v1.2.3:number | 2024-01-31:number | 2024:number"},
	{"hashes", "a.md", "Fixed in 3fa9c21, not cafe.\n", "3fa9c21:hash"},
	{"a uuid", "a.md", "00000000-aaaa-bbbb-cccc-dddddddddddd\n",
		"00000000-aaaa-bbbb-cccc-dddddddddddd:hash | 00000000:number | dddddddddddd:hash"},

	{"a prompt", "a.rst", "Run::\n\n    $ flask run\n", "flask run:command"},
	{"a code span", "a.md", "Run `go test` and then go home.\n", "go test:command"},
	{"a code block", "a.md", "```sh\nnpm install \\\n```\nnpm is a tool\n", "npm install:command"},
	{"a workflow", "ci.yml", "steps:\n  - run: make lint\n", "steps | run | make lint:command"},
	{"a dockerfile", "Dockerfile", "RUN pip install x\n", "pip install x:command"},
	{"a setting named like a program", "a.toml", "python = \"3\"\n", "python"},
	{"keys", "a.json", "{\n  \"name\": \"a b\",\n  \"on\": 1\n}\n", "name"},
	{"keys on one line", "a.json", `{"name":"a b","opts":{"strict":true}}`, "name | opts | strict"},
	{"lines that end in CR", "a.py", "# Other words\rx = Thing\r", "Thing"},
	{"a script known by its first line", "tool", "#!/usr/bin/env python\nx = Thing\n", "/usr/bin/env:path | Thing"},
	{"an upper-case extension", "A.PY", "x = Thing # Other\n", "Thing"},

	{"german", "a.py", "größe = maxGröße # die Größe\n", "größe | maxGröße"},
	{"russian", "a.py", "имя_файла = 1 # это имя\n", "имя_файла"},
	{"japanese names", "a.py", "名前 = self.値\n", "名前 | self.値"},
	{"chinese prose", "a.md", "请调用load_config函数，见docs/a.md。\n", "load_config | docs/a.md:path"},
	{"korean prose", "a.go", "// maxSize를 바꾼다\n", "maxSize"},
	{"an emoji", "a.js", "f('⚠\ufe0f')\n", ""},
	{"nothing", "a.go", "", ""},
}

func TestExtract(t *testing.T) {
	for _, s := range samples {
		if got := spell(ledger.Extract(ledger.Source{Path: s.path, Text: s.text})); got != s.want {
			t.Errorf("%s:\n got %s\nwant %s", s.name, got, s.want)
		}
	}
}

func TestADefinedNameIsAnAtomOnItsOwnLine(t *testing.T) {
	got := ledger.Extract(ledger.Source{
		Path: "a.py", Text: "do_it(a_b)\ndef send(): a_b\ndef do_it(): pass\ndef send(): pass\n",
		Definitions: []segment.Definition{{Name: "send", Line: 2}, {Name: "do_it", Line: 3}, {Name: "send", Line: 4}},
	})
	want := []ledger.Atom{{Text: "a_b", Line: 1}, {Text: "send", Line: 2, Defined: true}, {Text: "do_it", Line: 3, Defined: true}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyANameThatStandsWholeOnItsLineIsDefined(t *testing.T) {
	got := ledger.Extract(ledger.Source{Path: "a.py", Text: "def de(): 1oad\nnext\n", Definitions: []segment.Definition{
		{Name: "de", Line: 1}, {Name: "oad", Line: 1}, {Name: "next", Line: 1}, {Name: "1oad\nnext", Line: 1}, {Name: "next", Line: 3}, {Line: 1},
	}})
	if want := "de | 1oad:number"; spell(got) != want {
		t.Errorf("got %s, want %s", spell(got), want)
	}
}

func TestMissingGoesByWholeTokens(t *testing.T) {
	for _, c := range []struct {
		atom, shown string
		held        bool
	}{
		{"log.Fatal", "log.Fatal(x)", true},
		{"log.Fatal", "a.log.Fatal.b", true},
		{"log.Fatal", "log.Fatalf(x)", false},
		{"log.Fatal", "syslog.Fatal", false},
		{"log.Fatal", "log Fatal", false},
		{"log.Fatal", "log.Fatalf Fatal log.Fatal", true},
		{"max_size", "_max_size max_size2 MAX_SIZE", false},
		{"404", "4040 1404", false},
		{"raise X", "raise\nX", false},
		{"--force", "x --force", true},
		{"/etc", "etc", false},
		{"größe", "größen", false},
		{"load", "调用load函数", true},
		{"名前", "名前空間", false},
		{"<=>", "a <=> b", true},
		{"<=>", "a <= b", false},
		{"a_b", "", false},
	} {
		if held := ledger.Missing([]ledger.Atom{{Text: c.atom}}, c.shown) == nil; held != c.held {
			t.Errorf("%q in %q: held is %t", c.atom, c.shown, held)
		}
	}
}

func TestCompactKeepsDefinedNamesAndWhatNoOtherAtomHolds(t *testing.T) {
	atoms := []ledger.Atom{
		{Text: "log.Fatal"}, {Text: "log.Fatalf"}, {Text: "os.path"}, {Text: "os.path.join"},
		{Text: "join", Defined: true}, {Text: "Oops"}, {Text: "raise Oops"},
	}
	if got, want := spell(ledger.Compact(atoms)), "log.Fatal | log.Fatalf | os.path.join | join | raise Oops"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func ExampleExtract() {
	text := "if size > max_size:\n    raise LimitError(\"see https://example.com/limits\")\n"
	for _, a := range ledger.Compact(ledger.Extract(ledger.Source{Path: "limit.py", Text: text})) {
		fmt.Println(a.Line, a.Kind, a.Text)
	}
	// Output:
	// 1 identifier max_size
	// 2 error raise LimitError
	// 2 url https://example.com/limits
}

func ExampleMissing() {
	atoms := ledger.Extract(ledger.Source{Path: "main.go", Text: "log.Fatal(err)\nlog.Fatalf(format)\n"})
	for _, a := range ledger.Missing(atoms, "log.Fatalf(format)\n") {
		fmt.Println(a.Text)
	}
	// Output: log.Fatal
}
