package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

var keyCount = flag.Int("keys", 10_000, "how many keys to try from each generator")

// A row is a line of a table in testdata.
type row struct{ name, text string }

func readTable(t testing.TB, file string) []row {
	t.Helper()
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	var rows []row
	for line := range strings.Lines(string(data)) {
		if name, text, ok := strings.Cut(strings.TrimRight(line, "\r\n"), " "); ok && name != "#" {
			rows = append(rows, row{name, strings.NewReplacer("↵", "\n", "␍", "\r").Replace(text) + "\n"})
		}
	}
	return rows
}

// A generator makes up values.
type generator struct{ *rand.Rand }

func newGenerator() generator { return generator{rand.New(rand.NewPCG(3, 4))} }

func (g generator) text(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(b)
}

func (g generator) bytes(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(g.Uint32())
	}
	return b
}

func (g generator) hex(n int) string    { return hex.EncodeToString(g.bytes(n)) }
func (g generator) base64(n int) string { return base64.StdEncoding.EncodeToString(g.bytes(n)) }

func (g generator) uuid() string {
	return fmt.Sprintf("%s-%s-%s-%s-%s", g.hex(4), g.hex(2), g.hex(2), g.hex(2), g.hex(6))
}

// chosen returns a password as a person makes one up for a sign-up form.
func (g generator) chosen() string {
	words := []string{"Harbour", "Autumn", "Gr4nite", "BlueHeron", "Lantern"}
	return fmt.Sprint(words[g.IntN(len(words))], []string{"", "_", "@"}[g.IntN(3)], 1960+g.IntN(70), []string{"", "!"}[g.IntN(2)])
}

// fill puts a new value in place of each of a table's signs.
func (g generator) fill(text string) string {
	key := g.text(alnum, 24+g.IntN(24))
	if g.IntN(2) == 0 {
		key = g.hex(16 + g.IntN(17))
	}
	return strings.NewReplacer("§", g.text(alnum+"!@#$%^&*-_+=?", 10+g.IntN(15)), "¶", g.text(alnum, 12+g.IntN(13)),
		"∆", key, "◊", g.uuid(), "†", g.chosen()).Replace(text)
}

// A secret counts only if all of it is masked, and nothing else. A short random password
// can happen to read as a word, so a row may fail now and then.
func TestTableOfSecrets(t *testing.T) {
	const draws = 40
	g, rows, missed := newGenerator(), readTable(t, "secrets.txt"), 0
	for _, r := range rows {
		want := strings.NewReplacer("§", Marker, "¶", Marker, "∆", Marker, "◊", Marker, "†", Marker).Replace(r.text)
		name, isKnownMiss := strings.CutPrefix(r.name, "?")
		var wrong []string
		for range draws {
			if got, _ := Mask(name, g.fill(r.text)); got != want {
				wrong = append(wrong, got)
			}
		}
		missed += len(wrong)
		if len(wrong) > draws/10 && !isKnownMiss {
			t.Errorf("%s: %d of %d, as in %q", r.name, len(wrong), draws, wrong[0])
		}
	}
	t.Logf("%d rows: missed %d of %d", len(rows), missed, len(rows)*draws)
	if len(rows) < 150 || missed*100 > 3*len(rows)*draws {
		t.Error("want 150 rows, and 97% masked")
	}
}

func TestTableOfLookAlikes(t *testing.T) {
	g, rows := newGenerator(), readTable(t, "harmless.txt")
	for _, r := range rows {
		for range 5 {
			if got, count := Mask(r.name, g.fill(r.text)); count > 0 {
				t.Errorf("%s: %q became %q", r.name, r.text, got)
				break
			}
		}
	}
	if len(rows) < 150 {
		t.Errorf("only %d rows", len(rows))
	}
}

// The alphabets and lengths are those in each framework's source.
func TestNoGeneratedKeyGetsThrough(t *testing.T) {
	const (
		django    = lowerCase + "0123456789!@#$%^&*(-_=+)"
		wordPress = alnum + "!@#$%^&*()-_ []{}<>~`+=,.;:/?|"
	)
	g := newGenerator()
	for _, c := range []struct {
		maker  string
		key    func() string
		places []row
	}{
		{"Django", func() string { return g.text(django, 50) },
			[]row{{"settings.py", "SECRET_KEY = '§'"}, {"a.py", `k = os.getenv("SECRET_KEY", "§")`}, {".env.example", "SECRET_KEY=§"}, {"a.ini", "secret_key = §"}}},
		{"Django's startproject", func() string { return "django-insecure-" + g.text(django, 50) },
			[]row{{"settings.py", `SECRET_KEY = "§"`}, {"compose.yml", "- DJANGO_SECRET_KEY=§"}}},
		{"Rails", func() string { return g.hex(64) }, []row{{"secrets.yml", "secret_key_base: §"}, {"a.rb", "config.secret_token = '§'"}}},
		{"Laravel", func() string { return "base64:" + g.base64(32) }, []row{{".env.example", "APP_KEY=§"}, {"app.php", "'key' => env('APP_KEY', '§'),"}, {"app.php", "'key' => '§',"}}},
		{"Flask", func() string { return g.hex(32) }, []row{{"a.py", "app.secret_key = '§'"}}},
		{"Phoenix", func() string { return g.base64(48) }, []row{{"dev.exs", `secret_key_base: "§",`}}},
		{"Phoenix's salt", func() string { return g.base64(6) }, []row{{"config.exs", `live_view: [signing_salt: "§"]`}}},
		{"WordPress", func() string { return g.text(wordPress, 64) }, []row{
			{"wp-config.php", "define( 'AUTH_KEY',         '§' );"}, {"wp-config.php", "define('LOGGED_IN_KEY', '§');"},
			{"wp-config.php", "define('NONCE_SALT', '§');"}, {"wp-config.php", "define('SECURE_AUTH_SALT', '§');"}}},
		{"openssl rand -hex 16", func() string { return g.hex(16) }, []row{{"a.yml", "api_key: §"}, {"a.sh", "APP_SECRET=§"}, {"a.go", `key := "§"`}}},
		{"openssl rand -base64 32", func() string { return g.base64(32) }, []row{{"a.yml", "token: §"}, {"a.sh", "export AUTH_SECRET=§"}, {"a.js", `encryptionKey: "§"`}}},
		{"token_urlsafe", func() string { return base64.RawURLEncoding.EncodeToString(g.bytes(32)) }, []row{{"a.py", `API_TOKEN = "§"`}}},
		{"uuidgen", g.uuid, []row{{"a.json", `{"apiKey": "§"}`}}},
	} {
		for i := range *keyCount {
			r := c.places[i%len(c.places)]
			text := strings.Replace(r.text, "§", c.key(), 1)
			// A mask leaves the blanks before it, as it does indentation.
			got, _ := Mask(r.name, text)
			if strings.ReplaceAll(got, " ", "") != strings.NewReplacer("§", Marker, " ", "").Replace(r.text) {
				t.Errorf("%s: %q became %q", c.maker, text, got)
			}
		}
	}
}

// A file can end anywhere.
func TestRowsCutShortKeepTheirLines(t *testing.T) {
	g := newGenerator()
	for _, r := range append(readTable(t, "secrets.txt"), readTable(t, "harmless.txt")...) {
		text := g.fill(r.text)
		for end := range len(text) {
			for _, name := range []string{r.name, "a.txt"} {
				if got, _ := Mask(name, text[:end]); strings.Count(got, "\n") != strings.Count(text[:end], "\n") {
					t.Errorf("%s: %q became %q", name, text[:end], got)
				}
			}
		}
	}
}
