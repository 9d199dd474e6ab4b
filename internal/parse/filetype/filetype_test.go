package filetype

import (
	"strings"
	"testing"
)

func TestNothingIsListedTwice(t *testing.T) {
	seen := map[string]bool{}
	for _, entry := range table {
		for kind, list := range map[string]string{"file": entry.files + " " + entry.ambiguous, "program": entry.interpreters, "name": entry.Name} {
			for word := range strings.FieldsSeq(list) {
				if seen[kind+word] || word != strings.ToLower(word) {
					t.Errorf("the %s %q is listed twice, or not in lower case", kind, word)
				}
				seen[kind+word] = true
			}
		}
		if entry.Grammar != nil && entry.Name == "" {
			t.Errorf("%s has a grammar and no name to ask a parser for", entry.files)
		}
	}
}

func TestKinds(t *testing.T) {
	for want, paths := range map[Kind]string{
		Code:     "a/b.KT Rakefile a.hxx a.vue",
		Script:   "run.sh .bashrc rules.mk",
		Text:     "README.markdown fix.patch",
		Settings: "a.yml Dockerfile cpu.profile",
		Binary:   "a.png",
		Unknown:  "notes a.txt README.ru a.go/b",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := ByPath(path).Kind; got != want {
				t.Errorf("%s has kind %d, want %d", path, got, want)
			}
		}
	}
}

func TestRoleOf(t *testing.T) {
	for want, paths := range map[Role]string{
		Source:  "src/app.py build/make.go lib/latest.rb src/main/java/com/example/App.java internal/changes/set.go bin/run changes/x.kt",
		Test:    "tests/helper.py a_test.go src/App.test.tsx spec/a_spec.rb src/test/java/A.java conftest.py tests/data/a.json",
		Docs:    "README.md docs/conf.py guide/intro.rst LICENSE examples/README.md",
		Config:  "pyproject.toml .github/workflows/ci.yml Makefile CMakeLists.txt .eslintrc.js go.mod",
		Example: "examples/basic/main.go benches/sort.rs",
		History: "CHANGELOG.md doc/whatsnew/2.0.rst changelog/fix_a.md",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := RoleOf(path); got != want {
				t.Errorf("%s has role %d, want %d", path, got, want)
			}
		}
	}
}

func TestLayerOf(t *testing.T) {
	for want, paths := range map[Layer]string{
		NoLayer: `index.html src/i18n/index.ts src/languages/cs.js conf/locale/de/formats.py de.json src/id.ts
			pkg/modules/migration/trello.go app/schema.py lang/parser.js res/values/colors.xml src/i18n/use-it.ts`,
		Template: `app/views/pots/show.html.erb templates/a.html.twig shop/templates/shop/a.html a.blade.php
			Pot.vue Pot.svelte a.jinja2 pot.component.html Views/Pot.cshtml mail/de/alarm.vm page.ftl`,
		Migration: `db/migrate/20240201_add.rb shop/migrations/0001_initial.py migrations/Version2016.php
			prisma/migrations/01_init/migration.sql db/V1_2__add.sql alembic/versions/3f2a_add.py schema/changelog-4.0.xml`,
		Schema: "db/schema.rb db/structure.sql prisma/schema.prisma src/schema.rs src/db/schema.ts api/pot.proto",
		SourceLocale: `locales/en.json translations/messages.en.xlf config/locales/views/pots/en.yml lang/en/auth.php
			app/res/values/strings.xml locale/en_US/LC_MESSAGES/django.po messages.pot strings/en-us.json
			messages.properties en.lproj/Localizable.strings lib/l10n/app_en.arb Resources.resx locales/en/my.json`,
		Translation: `locales/de.json locales/en-GB.json translations/messages.pt_BR.yml i18n/zh-Hant.ts po/fr.po
			res/values-bn-rBD/strings.xml res/values-b+sr+Latn/strings.xml locale/de/LC_MESSAGES/django.po
			messages_de.properties de.lproj/Localizable.strings Resources.de-DE.resx _locales/ja/messages.json`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := LayerOf(path); got != want {
				t.Errorf("%s is in layer %d, want %d", path, got, want)
			}
		}
	}
}
