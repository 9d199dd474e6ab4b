package task

import (
	"slices"
	"strings"
	"testing"
)

func TestUnfinishedKeepsTheLargestEditAndTheSitesThatShareAName(t *testing.T) {
	file := func(name, fragments string) string {
		return "diff --git a/" + name + " b/" + name + "\n--- a/" + name + "\n+++ b/" + name + "\n" + fragments
	}
	largest := file("api.py", "@@ -1,3 +1,3 @@\n-def get_user(name):\n-    a = 1\n-    b = 2\n+def find_user(name):\n+    a = 3\n+    b = 4\n")
	others := file("cli.py", "@@ -4,1 +4,1 @@\n-get_user(x)\n+find_user(x)\n@@ -20,1 +20,1 @@\n-name = other_thing\n+name = 2\n") +
		file("tests/test_api.py", "@@ -1,1 +1,1 @@\n-get_user(x)\n+find_user(x)\n")
	got := unfinished(others + largest)
	if !slices.Equal(got.Sites, []Site{{"cli.py", 4, 4}}) || !strings.Contains(got.Patch, "+def find_user") || strings.Contains(got.Patch, "cli.py") {
		t.Errorf("got %+v", got)
	}
	if alone := unfinished(largest); alone.Sites != nil {
		t.Errorf("one file gave %+v", alone)
	}
}
