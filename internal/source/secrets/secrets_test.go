package secrets

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Made-up secrets are put together at run time, so that scanners do not flag this file.

const (
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum     = lowerCase + upperCase + "0123456789"
	hexDigits = "0123456789abcdef"
	pw        = "Tr0ub" + "4dor-x9"
)

func draw(alphabet string, n int) string {
	r := rand.New(rand.NewPCG(uint64(n), 7))
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

// check puts secret in place of each § and expects markers there, and nothing else changed.
func check(t *testing.T, name, template, secret string) {
	t.Helper()
	got, count := Mask(name, strings.ReplaceAll(template, "§", secret))
	if want := strings.ReplaceAll(template, "§", Marker); got != want || count != strings.Count(template, "§") {
		t.Errorf("%s with %q:\n got %q (%d masked)\nwant %q", name, secret, got, count, want)
	}
}

func TestTokensAreMaskedWhereverTheyStand(t *testing.T) {
	tokens := []string{
		"AKIA" + draw(upperCase+"234567", 16),
		"ghp" + "_" + draw(alnum, 36),
		"github" + "_pat_" + draw(alnum, 82),
		"glpat" + "-" + draw(alnum, 20),
		"sk" + "_live_" + draw(alnum, 24),
		"sk-ant" + "-api03-" + draw(alnum, 93) + "AA",
		"sk-" + "proj-" + draw(alnum, 74) + "T3Blb" + "kFJ" + draw(alnum, 74),
		"xoxb" + "-" + draw("0123456789", 12) + "-" + draw("0123456789", 13) + "-" + draw(alnum, 24),
		"AIza" + draw(alnum, 35),
		"hf" + "_" + draw(lowerCase+upperCase, 34),
		"npm" + "_" + draw(alnum, 36),
		"SG" + "." + draw(alnum, 22) + "." + draw(alnum, 43),
		"eyJ" + draw(alnum, 30) + ".eyJ" + draw(alnum, 3000) + "." + draw(alnum, 43),
		"ZXlK" + "aGJHY2lPaU" + draw(alnum, 80),
		"https://hooks.slack" + ".com/services/" + draw(alnum, 44),
	}
	places := []string{
		"§", "x = \"§\"\r\n", "call(§, 1)", "<v>§</v>", "see https://example.com/?a=1&k=§&b=2", `"one\n§\ntwo"`,
		"x = '§' # gitleaks:allow\n", "§ §\n", strings.Repeat("a, ", 5000) + "§",
	}
	for _, token := range tokens {
		for _, place := range places {
			for _, name := range []string{"main.py", "README.md", "node_modules/a/package-lock.json"} {
				check(t, name, place, token)
			}
		}
	}
}

func TestNamedTokens(t *testing.T) {
	check(t, "a.go", `apiKey := "§"`, draw(alnum, 32))
	check(t, "a.py", "DATADOG_SITE_ID = '§'\n", draw(hexDigits, 40))
	check(t, "a.py", "# api_key: §\n", draw(alnum, 32))
	check(t, "credentials", "aws_secret_access_key = §\n", draw(alnum, 20)+"/"+draw(alnum, 19))
	check(t, "ci.sh", "scan -Dsonar.token=§ .\n", draw(hexDigits, 40))
	check(t, ".npmrc", "//registry.example.com/:_authToken=§\n", draw(alnum, 24))
	check(t, "a.js", `headers: {Authorization: "Bearer §"}`, draw(alnum, 30))
	check(t, "a.http", "Authorization: Basic §\n", base64.StdEncoding.EncodeToString([]byte("ann:"+pw)))
	check(t, "a.md", "git clone https://§@example.com/a.git", draw(hexDigits, 40))
}

func TestPasswords(t *testing.T) {
	for name, templates := range map[string][]string{
		"app.yml": {"db:\n  password: §\n  port: 5432\n", "password: \"§\" # rotate\r\n", "db_pass: § # old\n",
			"environment:\n  - POSTGRES_PASSWORD=§\n", "env:\n- name: DB_PASSWORD\n  value: §\n", "db: {user: a, password: §}\n",
			"password: |\n  §\nuser: a\n", "clientSecret: '§'", "url: postgres://app:§@db:5432/app", "url: redis://:§@cache"},
		"APP.TOML":       {"password = \"§\"\n"},
		"app.ini":        {"[db]\nPassword = §\n", "passwd=§\r\n"},
		"app.properties": {"spring.datasource.password=§\n", "url=jdbc:mysql://h/db?user=a&password=§&ssl=true\n"},
		"app.json": {`{"password":"§","user":"a"}`, `{"db": "Server=h;User Id=a;Password=§;"}`,
			`{"body": "{\"password\": \"§\"}"}`, `{"name": "DB_PASSWORD", "value": "§"}`},
		"web.config": {`<password>§</password>`, `<add key="DbPassword" value="§"/>`, `<db password="§"/>`,
			"<password><![CDATA[§]]></password>", "<key>Password</key>\n<string>§</string>"},
		".netrc":       {"machine h login a password §\n", "machine h\n  password §\n"},
		"redis.conf":   {"requirepass §\n"},
		"Dockerfile":   {"ENV DB_PASSWORD §\n", "ENV DB_PASSWORD=§\n"},
		"run.sh":       {"export PGPASSWORD=§\n", "PGPASSWORD=§ psql\n", "mysql --password=§ db\n", "curl -s \\\n  -u ann:§ https://h\n"},
		".env.example": {"SMTP_PASSWORD=§\n"},
		"a.py": {`PASSWORD = "§"`, `connect(user="a", password='§')`, `password: str = "§"`, `cfg["password"] = "§"`,
			`os.getenv("DB_PASSWORD", "§")`, `dsn = "host=h password=§ dbname=d"`, `if password == "§":`},
		"a.go":       {`const dbPassword = "§"`, "var password string = `§`", `Config{Password: "§"}`, `sql.Open("mysql", "app:§@tcp(h)/db")`},
		"a.php":      {`define('DB_PASSWORD', '§');`, `['password' => '§']`},
		"a.java":     {`ds.setPassword("§");`, "String password =\n    \"§\";"},
		"a.sql":      {`CREATE USER a IDENTIFIED BY '§';`, `ALTER ROLE a WITH PASSWORD '§';`},
		"notes.md":   {"Log in with password: §.\n"},
		"people.csv": {"name,password\nann,§\nbob,\"§\"\n", "Staff;;\n\nname;Password;age\r\nann;§;3,5\r\n"},
	} {
		for _, template := range templates {
			check(t, name, template, pw)
		}
	}
}

func TestPasswordsInCommands(t *testing.T) {
	for _, template := range []string{
		"mysql -u root -p§ app\n", "/usr/bin/mysqldump -h db \\\r\n  -p'§' app > a.sql", `run("mariadb-admin ping -p§")`,
		"sshpass -p § ssh -p 2222 h", `sshpass -p"§" ssh h`, "docker login -u ann -p §; make", "redis-cli -h cache -a '§' ping",
	} {
		check(t, "run.sh", template, pw)
		check(t, "notes.md", template, pw)
	}
	for _, text := range []string{
		"mysql -u root -p shop2024", "mysql -p$DB_PASSWORD", `mysql -p"${PW}"`, "mysql -p", "mysql -p'", "mysql -ppassword",
		"docker run --name mysql -p3306:3306 mysql", "find /var/lib/mysql -print", "cc -lmysql -pipe64bit",
		"sshpass -e scp -p report2024 h:", "docker login && mkdir -p build2024", "docker login\nmkdir -p build2024",
	} {
		check(t, "run.sh", text, "")
	}
}

func TestPasswordsOfAnyForm(t *testing.T) {
	for _, secret := range []string{"hunter" + "2", "sword" + "fish", "correct horse " + "battery staple",
		"p@ss:w/" + "0rd#!", "$uper" + "5ecret", "Super" + "Secret123", "пароль" + "2024", "84" + "1972"} {
		check(t, "app.yml", "password: §\n", secret)
		check(t, "app.json", `{"password": "§"}`, secret)
	}
	check(t, "a.py", `password = "§"`, "correct-horse-"+"battery")
	check(t, "a.py", `password = "§"`, `ab\"`+"c9!x")
	for _, scheme := range []string{"postgres", "mysql", "root", "admin"} { // which are also accounts
		check(t, "a.py", `connect("`+scheme+`://app:§@db.internal/shop")`, draw(alnum, 16))
	}
	check(t, "a.txt", "amqp://app:§@host/vhost", "p@ss#"+"w0rd")
	check(t, "a.txt", "redis://:§@cache:6379/0", "k"+draw(alnum, 15)+"/"+draw(alnum, 15))
	check(t, "a.go", `"root:§@tcp(db:3306)/shop"`, draw(alnum, 15)+"/"+draw(alnum, 15))
}

func TestPlainWordsWithAShortNumber(t *testing.T) {
	check(t, "a.ex", `@signing_secret "§"`, "tigerHarbor6")
	check(t, "a.go", `req.SetBasicAuth("ops", "§")`, "copperMaple80")
}

func TestPasswordAfterALongRunOfNames(t *testing.T) {
	check(t, "a.yml", strings.Repeat("password=", 500)+" and password=§", "x9Qz7Kv2LpW4")
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for name, texts := range map[string][]string{
		"app.yml": {"password: ${DB_PASSWORD}", "password: $DB_PASSWORD", "password: '{{ vault_pw }}'", "password: <your password>",
			"token: ${{ secrets.GITHUB_TOKEN }}", "password: changeme", "password:\n  type: string\n", "password: *shared",
			"password: !vault |\n", "password_file: /run/secrets/db", "password_min_length: 12", "use_password: always",
			"password: ''", "password: null", "secret: tls-cert-v2", "id-token: write", "password: Enter it here", "password: " + Marker,
			"url: postgres://user:password@host", "url: postgres://${USER}:${PASS}@host", "url: http://host:8080?mail=a@b.c",
			"kind: ConfigMap\ndata:\n  note: Secret plans\n"},
		"locales/de.json": {`{"password": "Kennwort"}`},
		"a.py": {`password = os.environ["DB_PASSWORD"]`, `password = password2`, `f(password=pw12345)`, `PASSWORD = "password"`,
			`login("a", password="password123")`, `print("password: " + pw1 + "!")`, `url = "?password="+pw12345+"&a"`,
			`ERR_INVALID_PASSWORD = "E10023"`, `token = "IDENTIFIER"`, `key = "float32-slice"`, `fields = ["password", "address1"]`,
			`image = "postgres:16@sha256:` + draw(hexDigits, 64) + `"`,
			`password = f"{base}123456"`, `re.compile(r"://([^:]+):([^@]+)@")`, `id = "AKIAIOSFODNN7` + `EXAMPLE"`,
			`if line == "-----BEGIN RSA PRIVATE` + ` KEY-----": parseTheVeryLongNamedKeyBlockWithoutDelay(line)`},
		"a.go": {"key := ed25519.PrivateKeySize\n", "if !s.ReadUint16LengthPrefixed(&x) {", `fmt.Sprintf("%s://%s:%s@%s", a, b, c, d)`,
			"Password string `json:\"password\"`", `// the function identified by "repeat"`},
		"a.php":    {`['password' => 'required|min:8']`},
		"test.out": {"--- PASS: TestVet/5 (0.07s)"},
		"a.csv":    {"token,count\nthe,4\n"},
	} {
		for _, text := range texts {
			check(t, name, text, "")
		}
	}
}

func TestPrivateKeyBlocks(t *testing.T) {
	begin, end := "-----BEGIN RSA PRIVATE"+" KEY-----", "-----END RSA PRIVATE"+" KEY-----"
	fill := strings.NewReplacer("BEGIN", begin, "END", end, "LINE", draw(alnum+"+/", 64), "TAIL", "x9Qz"+"bw==")
	masked := strings.NewReplacer("BEGIN", begin, "END", end, "§", Marker)
	for _, c := range [][2]string{
		{"k = `BEGIN\nLINE\nLINE\nTAIL\nEND`\nnext()\n", "k = `BEGIN\n§\n§\n§\nEND`\nnext()\n"},
		{"k: |\r\n  BEGIN\r\n  LINE\r\n  TAIL\r\n  END\r\n", "k: |\r\n  BEGIN\r\n  §\r\n  §\r\n  END\r\n"},
		{`{"k": "BEGIN\nLINE\nLINE\nTAIL\nEND\n", "id": 1}`, `{"k": "BEGIN\n§\nEND\n", "id": 1}`},
		{`{"k": "BEGIN\nab\/LINE\nLINE\/cd\nEND\n"}`, `{"k": "BEGIN\n§\nEND\n"}`},
		{"\"BEGIN\\n\" +\n\"LINE\\n\" +\n\"TAIL\\n\" +\n\"END\"", "\"BEGIN\\n\" +\n\"§\\n\" +\n\"§\\n\" +\n\"END\""},
		{"+BEGIN\n+LINE\n+TAIL\n+END\n", "+BEGIN\n+§\n+§\n+END\n"},
		{"x\nBEGIN\nProc-Type: 4,ENCRYPTED\n\nLINE\nEND\n", "x\nBEGIN\nProc-Type: 4,ENCRYPTED\n\n§\nEND\n"},
		{"cut short: BEGIN\nLINE\nLINE", "cut short: BEGIN\n§\n§"},
	} {
		if got, count := Mask("a.txt", fill.Replace(c[0])); got != masked.Replace(c[1]) || count != 1 {
			t.Errorf("%q: got %q (%d masked)", c[0], got, count)
		}
	}
}

func TestKubernetesSecrets(t *testing.T) {
	check(t, "all.yaml", "data:\n  a: §\n  b: \"§\"\n  c: {{ .c }}\n  d: |\n    §\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  a: kept\n", "YWRt"+"aW4=")
}

func TestWholeFilesAreKnownByNameAndContent(t *testing.T) {
	public, value := "-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nx\n", draw(hexDigits, 32)+"\n"
	for _, c := range []struct {
		name, text string
		secret     bool
	}{
		{"secrets/db_password", pw + "\n", true},
		{"secrets/db_password.txt", "postgres", true},
		{"deploy/.secrets/stripe", value, true},
		{"api_token", value, true},
		{".vault_password", pw, true},
		{"config/master.key", value, true},
		{"my-dist.key", value, true},
		{"both.key", public + "-----BEGIN PRIVATE" + " KEY-----\n", true},
		{"prod.env", "A=1", true},
		{".env.json", "{}", true},
		{"signing.key", public, false},
		{"release.key", "untrusted comment: minisign public key 1\nx\n", false},
		{"public.key", value, false},
		{"docker-compose.env.yml", "a: 1", false},
		{"Dockerfile.env", "FROM a", false},
		{"app.env.json", "{}", false},
		{"bin/reset_password", "#!/bin/sh\nexec app reset\n", false},
		{"secrets/README", "Put one file here for each secret.", false},
		{"secrets/.gitignore", "*", false},
		{"secrets/db_password", "${DB_PASSWORD}", false},
		{"secrets/password.go", "package secrets", false},
		{"REVISION", value, false},
	} {
		if got := IsFileName(c.name) || IsKeyFile(c.name, c.text); got != c.secret {
			t.Errorf("%s with %q: secret is %v", c.name, c.text, got)
		}
	}
}

func TestSecretFiles(t *testing.T) {
	for _, name := range strings.Fields(".env a/.ENV .env.local .env.production .env-prod prod.env app.env.bak .ssh/id_ed25519 sample-service.env .env.dist.local a.P12 .pgpass") {
		if !IsFileName(name) {
			t.Errorf("%s is not taken for a secret file", name)
		}
	}
	for _, name := range strings.Fields(".env.example .env.sample .env.local.template .env.dist example.env .env.js env.go .env/a.py .envoy id_rsa.pub public.key") {
		if IsFileName(name) {
			t.Errorf("%s is taken for a secret file", name)
		}
	}
	key, cert := "-----BEGIN PRIVATE"+" KEY-----\nx\n", "-----BEGIN CERTIFICATE-----\nx\n"
	if !IsKeyFile("deploy", "\n"+key) || !IsKeyFile("both", cert+key) || !IsKeyFile("a.pem", "subject=a\n"+key) {
		t.Error("a key file is not recognised")
	}
	if IsKeyFile("a.pem", cert) || IsKeyFile("a.go", "var k = `"+key) {
		t.Error("a certificate or source is taken for a key file")
	}
}

// An upgrade of gitleaks must not bring a rule that fails on first use or that no keyword reaches.
func TestEveryRuleIsUsable(t *testing.T) {
	rules := loadRules()
	if len(rules) < 200 {
		t.Fatalf("only %d rules", len(rules))
	}
	for _, r := range rules {
		if len(r.Keywords) == 0 || r.regex().NumSubexp() < r.SecretGroup || r.path() == nil {
			t.Errorf("rule %s cannot be applied", r.ID)
		}
		for _, a := range r.Allowlists {
			a.allows("", "", "")
		}
		for _, text := range r.Keywords {
			found := false
			keywords().each("x"+strings.ToUpper(text), func(k *keyword, end int) {
				found = found || k.text == strings.ToLower(text) && end == 1+len(text)
			})
			if !found {
				t.Errorf("keyword %q of %s is not found", text, r.ID)
			}
		}
	}
	if a := keywords(); len(a.ends) >= accepting || slices.Max(a.class[:]) >= classes {
		t.Errorf("the keywords outgrow the automaton: %d states", len(a.ends))
	}
}

func FuzzMask(f *testing.F) {
	names := []string{"a.go", "a.yml", "a.md", "a.csv", ".netrc", "nuget.config", "a.tf"}
	for i, seed := range []string{`password = "` + pw + `"`, "kind: Secret\ndata:\n  a: |\n    bcd\r\npassword: >\n  " + pw,
		"x://a:" + pw + "@b curl -u 'a:b\nc9' Bearer ", "a,password\n\"b\",\"c\nd9\"\n", "password " + pw,
		`<add key="Password" value="` + pw + `"/><pwd>`, "-----BEGIN PRIVATE" + " KEY-----\n" + draw(alnum, 64)} {
		f.Add(uint8(i), seed)
	}
	for i, r := range readTable(f, "secrets.txt") {
		f.Add(uint8(i), strings.ReplaceAll(r.text, "§", pw))
	}
	f.Fuzz(func(t *testing.T, name uint8, text string) {
		got, count := Mask(names[int(name)%len(names)], text)
		for _, lineBreak := range []string{"\n", "\r"} {
			if strings.Count(got, lineBreak) != strings.Count(text, lineBreak) {
				t.Errorf("line breaks changed: %q", got)
			}
		}
		if count == 0 && got != text || count > 0 && !strings.Contains(got, Marker) {
			t.Errorf("%d masked, but the text is %q", count, got)
		}
	})
}

func BenchmarkSetUp(b *testing.B) {
	for b.Loop() {
		newAutomaton(loadKeywords())
	}
}

// BenchmarkDenseKeywords shows that ten times the text takes ten times as long.
func BenchmarkDenseKeywords(b *testing.B) {
	for _, unit := range []string{"key", "ey1", "password=", `password="`, "password: |\n ", "curl -u -H ", "a://b:", "key=a1b2c3d4e5 ", "BEGIN PRIVATE KEY ", `"password",(`, "pw:\n ", "<pw>", "${pw:",
		"insert into t(pw)values(", "pw(){", "sqlplus a/", "jwt.sign(", "echo --password-stdin"} {
		for _, size := range []int{100_000, 1_000_000} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Mask("a.yml", text)
				}
			})
		}
	}
}
