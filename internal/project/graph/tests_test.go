package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func testsOf(t *testing.T, g *Graph, query string) (listed []string) {
	t.Helper()
	tests, err := g.Tests(t.Context(), []Subject{find(t, g, query).Subject()})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range tests.List {
		listed = append(listed, fmt.Sprintf("%s:%d %s: %s", test.Path, test.Line, test.Name, test.Why))
	}
	return listed
}

var shop = tree{
	"shop/__init__.py": "",
	"shop/price.py":    "def round_price(x):\n    return x\n\ndef unused_price():\n    pass\n",
	"shop/other.py":    "def round_price(x):\n    return x\n",
	"shop/cart.py":     "from .price import round_price\n\ndef cart_total():\n    return round_price(1)\n",
	"shop/web.py": "from flask import Flask\nfrom .cart import cart_total\napp = Flask(__name__)\n\n" +
		"@app.post('/checkout')\ndef checkout():\n    return render_template('carts/done.html', total=cart_total())\n",
	"shop/templates/carts/done.html": "<p>Done</p>\n",
	"tests/conftest.py":              "from shop.cart import cart_total\n\n@pytest.fixture\ndef full_cart():\n    return cart_total()\n",
	"tests/test_direct.py":           "from shop.price import round_price as rp\n\ndef test_no():\n    pass\n\ndef test_rounds():\n    rp(1)\n",
	"tests/test_fixture.py":          "def test_full(full_cart):\n    pass\n",
	"tests/test_http.py":             "def test_get(c):\n    c.get('/checkout')\n\ndef test_post(c):\n    c.post('/checkout')\n",
	"tests/test_namesake.py":         "from shop.other import round_price\n\ndef test_other():\n    round_price(1)\n",
}

func TestTestsAreReachedByCallsFixturesRoutesAndTemplates(t *testing.T) {
	for query, want := range map[string][]string{
		"shop/price.py#round_price": {
			"tests/test_direct.py:6 test_rounds: uses round_price",
			"tests/test_fixture.py:1 test_full: uses full_cart -> cart_total -> round_price",
			"tests/test_http.py:4 test_post: requests POST /checkout -> checkout -> cart_total -> round_price",
		},
		"shop/templates/carts/done.html": {
			"tests/test_http.py:4 test_post: requests POST /checkout -> checkout -> shop/templates/carts/done.html",
		},
	} {
		if got := testsOf(t, shop.graph(t), query); !slices.Equal(got, want) {
			t.Errorf("%s:\n%s", query, strings.Join(got, "\n"))
		}
	}
}

func TestAFileIsNamedWholeIfManyOfItsTestsReachTheCodeOrOnlyItsNameDoes(t *testing.T) {
	g := tree{
		"go.mod":       "module m\n",
		"pot.go":       "package m\n\nfunc Fill() {}\n\nfunc hidden() {}\n",
		"pot_test.go":  "package m\n\nfunc TestA(t *T) {}\n",
		"many_test.go": "package m\n\nfunc TestB(t *T) { Fill() }\n\nfunc TestC(t *T) { Fill() }\n\nfunc TestD(t *T) { Fill() }\n",
	}.graph(t)
	want := []string{"many_test.go:3 TestB: uses Fill; so may 2 other tests here", "pot_test.go:3 TestA: named after pot.go"}
	if got := testsOf(t, g, "Fill"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRustTestsStandBesideTheCode(t *testing.T) {
	g := tree{"src/lib.rs": "fn fill() {}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n" +
		"    #[test]\n    fn fills() {\n        fill();\n    }\n}\n"}.graph(t)
	if got := testsOf(t, g, "fill"); !slices.Equal(got, []string{"src/lib.rs:8 fills: uses fill"}) {
		t.Errorf("got %q", got)
	}
}

func TestDjangosTestsFileHasTests(t *testing.T) {
	g := tree{"a/pot.py": "def fill():\n    pass\n", "a/tests.py": "from .pot import fill\n\ndef test_a():\n    fill()\n"}.graph(t)
	if got := testsOf(t, g, "fill"); !slices.Equal(got, []string{"a/tests.py:3 test_a: uses fill"}) {
		t.Errorf("got %q", got)
	}
}

func TestAWalkStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := shop.graph(t).Tests(ctx, []Subject{{Path: "shop/price.py"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestADocstringIsNoLinkAndATypeIsNoAttribute(t *testing.T) {
	g := tree{
		"kiln.py":           "def fire_pot(): pass\ndef told():\n    \"\"\"Unlike\n    fire_pot().\n    \"\"\"\ndef does():\n    fire_pot()\n",
		"tests/conftest.py": "@pytest.fixture\ndef server() -> Iterator[TestServer]:\n    pass\n",
	}.graph(t)
	if links := g.into(find(t, g, "fire_pot"), false); len(links) != 1 || links[0].From.Name() != "does" {
		t.Errorf("the links are %v", links)
	}
	if cases := CasesOf(g.byPath["tests/conftest.py"]); cases != nil {
		t.Errorf("a fixture is a test: %v", cases)
	}
}
