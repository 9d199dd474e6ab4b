package runner

import (
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"resident/internal/base/lines"
	"resident/internal/snapshot"
)

// commands returns those for the first test of a file and for all of it. Each project file is "path" or "path=text".
func commands(t *testing.T, name, text string, projects ...string) (one, all string) {
	t.Helper()
	tree := Tree{}
	add := func(name, text string) *snapshot.File {
		f := &snapshot.File{Path: name, Lines: lines.Of(text)}
		f.Text, tree[path.Dir(name)] = text, append(tree[path.Dir(name)], f)
		return f
	}
	for _, project := range projects {
		name, text, _ := strings.Cut(project, "=")
		add(name, text)
	}
	f := add(name, text)
	outline, err := f.Parse(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	cases := Cases(name, f.Lines, outline.Definitions)
	if len(cases) == 0 {
		t.Fatalf("%s has no test", name)
	}
	return tree.One(f, cases[0]), tree.All(f, cases)
}

func TestEachRunnerGetsItsOwnCommand(t *testing.T) {
	const (
		goFile = "package pot\nfunc helper() {}\nfunc TestFill(t *testing.T) {}\nfunc TestDry(t *testing.T) {}\n"
		python = "class PotTest(TestCase):\n    def setUp(self):\n        pass\n    def test_fill(self):\n        pass\n"
		js     = "describe('pot', () => {\n  it('fills (to 100%)', () => {\n  });\n});\n"
		java   = "package shop.pots;\nclass PotTest {\n  void helper() {}\n  @Test\n  void fills() {}\n}\n"
		kotlin = "package shop\nclass PotTest {\n  @Test\n  fun `it fills`() {}\n}\n"
		rust   = "fn fill() {}\n#[cfg(test)]\nmod tests {\n    #[tokio::test]\n    async fn fills() {}\n}\n"
	)
	for _, c := range []struct {
		file, text string
		projects   []string
		one, all   string
	}{
		{"api/pot/pot_test.go", goFile, []string{"api/go.mod"},
			"cd api && go test ./pot -run '^TestFill$'", "cd api && go test ./pot -run '^(TestFill|TestDry)$'"},
		{"pot_test.go", "//go:build slow\n\npackage pot\nfunc (s *Suite) TestFill() {}\n", nil,
			"go test -tags slow .", "go test -tags slow ."},
		{"src/pots/test_pot.py", python, []string{"src/manage.py", "pyproject.toml=[tool.pytest.ini_options]"},
			"python -m pytest src/pots/test_pot.py::PotTest::test_fill", "python -m pytest src/pots/test_pot.py"},
		{"src/pots/tests.py", python, []string{"src/manage.py", "pyproject.toml"},
			"cd src && python manage.py test pots.tests.PotTest.test_fill", "cd src && python manage.py test pots.tests"},
		{"web/[id]/pot.test.ts", js, []string{`package.json={"vitest": 1}`, `web/package.json={"jest": 1}`},
			`cd web && npx jest --runTestsByPath '[id]/pot.test.ts' -t 'fills \(to 100%\)'`,
			"cd web && npx jest --runTestsByPath '[id]/pot.test.ts'"},
		{"web/pot.test.ts", "import { it } from 'vitest';\n" + js, []string{`web/package.json={"jest": 1}`},
			`cd web && npx vitest run pot.test.ts -t 'fills \(to 100%\)'`, "cd web && npx vitest run pot.test.ts"},
		{"pot.test.js", "run('npm run node:test');\nit('fills', () => {});\n", []string{"vitest.config.ts"},
			"npx vitest run pot.test.js -t fills", "npx vitest run pot.test.js"},
		{"pot.test.js", "it.each([1])('fills %d', () => {});\n", []string{"vitest.config.ts"},
			"npx vitest run pot.test.js", "npx vitest run pot.test.js"},
		{"spec/pot_spec.rb", "describe Pot do\n  it 'fills' do\n  end\nend\n", []string{"Gemfile", "bin/rails"},
			"bundle exec rspec spec/pot_spec.rb:2", "bundle exec rspec spec/pot_spec.rb"},
		{"test/pot_test.rb", "class PotTest < Base\n  test \"fills\" do\n  end\nend\n", []string{"Gemfile", "bin/rails"},
			"bin/rails test test/pot_test.rb:2", "bin/rails test test/pot_test.rb"},
		{"test/pot_test.rb", "class PotTest < Base\n  def test_fill\n  end\nend\n", []string{"Gemfile"},
			"bundle exec ruby -Ilib -Itest test/pot_test.rb -n test_fill", "bundle exec ruby -Ilib -Itest test/pot_test.rb"},
		{"tests/PotTest.php", "<?php\nclass PotTest {\n  /** @test */\n  public function fills() {}\n}\n", []string{"composer.json"},
			`vendor/bin/phpunit tests/PotTest.php --filter '/::fills\b/'`, "vendor/bin/phpunit tests/PotTest.php"},
		{"a/b/src/test/java/PotTest.java", java, []string{"settings.gradle", "gradlew", "a/b/build.gradle"},
			"./gradlew :a:b:test --tests shop.pots.PotTest.fills", "./gradlew :a:b:test --tests shop.pots.PotTest"},
		{"app/src/test/java/PotTest.kt", kotlin, []string{"settings.gradle.kts", "app/build.gradle.kts=android {"},
			"gradle :app:testDebugUnitTest --tests 'shop.PotTest.it fills'", "gradle :app:testDebugUnitTest --tests shop.PotTest"},
		{"src/test/java/PotTest.java", java, []string{"pom.xml"},
			"mvn test '-Dtest=shop.pots.PotTest#fills'", "mvn test -Dtest=shop.pots.PotTest"},
		{"core/src/test/java/PotTest.java", java, []string{"pom.xml=<module>core", "mvnw", "core/pom.xml"},
			"./mvnw test '-Dtest=shop.pots.PotTest#fills' -pl core -am -Dsurefire.failIfNoSpecifiedTests=false",
			"./mvnw test -Dtest=shop.pots.PotTest -pl core -am -Dsurefire.failIfNoSpecifiedTests=false"},
		{"pots/src/clay/mod.rs", rust, []string{"Cargo.toml", "pots/Cargo.toml"},
			"cd pots && cargo test fills", "cd pots && cargo test clay::"},
		{"tests/pot.rs", rust, []string{"Cargo.toml"}, "cargo test --test pot fills", "cargo test --test pot"},
		{"T/PotTests.cs", "namespace Shop;\nclass PotTests {\n  [Fact]\n  public void Fills() {}\n}\n", []string{"T/T.csproj"},
			"cd T && dotnet test T.csproj --filter 'FullyQualifiedName~PotTests.Fills'",
			"cd T && dotnet test T.csproj --filter 'FullyQualifiedName~PotTests'"},
	} {
		if one, all := commands(t, c.file, c.text, c.projects...); one != c.one || all != c.all {
			t.Errorf("%s:\n got %s\nwant %s\n got %s\nwant %s", c.file, one, c.one, all, c.all)
		}
	}
}

func TestNamesAndPathsStayTextInAShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no shell")
	}
	const title, file = "--it's $(echo a) `echo b`; *.* [x] & \"c\"", "-a b/$HOME's.test.js"
	command, _ := commands(t, file, "test('"+strings.ReplaceAll(title, "'", `\'`)+"', () => {});\n", "jest.config.js")
	out, err := exec.CommandContext(t.Context(), "sh", "-c", `npx() { printf '%s\n' "$@"; }; `+command).Output()
	words := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(words) != 5 || !slices.Equal(words[:4], []string{"jest", "--runTestsByPath", "./" + file, "-t"}) {
		t.Fatalf("%s gives %q, %v", command, words, err)
	}
	if pattern := words[4]; pattern[0] == '-' || !regexp.MustCompile("^"+pattern+"$").MatchString(title) {
		t.Errorf("%q is no pattern for the title", pattern)
	}
}
