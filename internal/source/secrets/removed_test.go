package secrets

import "testing"

func TestMaskRemoved(t *testing.T) {
	const current = "keep(\"Lp4xW8nQz2Rt\")\n"
	for old, want := range map[string]string{
		`open_vault("ops", "Zq7vK2mXw9Lp")`: `open_vault("ops", "[MASKED]")`,
		`f('ops','dr4gon!(x)','hunter22')`:  `f('ops','[MASKED]','[MASKED]')`,
		`unlock --with Zq7vK2mXw9Lp # once`: `unlock --with [MASKED] # once`,
		`dsn = "ops Falcon2019"`:            `dsn = "ops [MASKED]"`,
		current:                             current,

		`hash := sha256.Sum256(utf8Bytes, "v1.2.3", "Content-Type", "/api/pots", "not found")`: "",
	} {
		if want == "" {
			want = old
		}
		if got, count := MaskRemoved(old, current); got != want || (count > 0) != (want != old) {
			t.Errorf("got %s with %d masked, want %s", got, count, want)
		}
	}
}

func TestEscapesDoNotChangeWhatIsMasked(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       int
	}{
		{"a.json", `{"PW": "\u5e15\u52b3"}`, 0},
		{"a.properties", `password=\u041f\u0430\u0440\u043e\u043b\u044c`, 0},
		{"countries.json", `{"PW": "Palau"}`, 0},
		{"a.json", `{"password": "Zq7v\u0026K2mXw9Lp"}`, 1},
	} {
		if got, count := Mask(c.name, c.text); count != c.want {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}
