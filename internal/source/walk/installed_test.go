package walk

import (
	"slices"
	"testing"
)

const sitePackages = ".venv/lib/python3.12/site-packages/"

func installedTree(t *testing.T) tree {
	return newTree(t, ".gitignore=node_modules/\n/vendor\ndist/\nprivate/", ".venv/.gitignore=*",
		".residentignore=node_modules/closed\n*.pem", "a.js",
		"node_modules/wheel/dist/index.js", "node_modules/wheel/.gitignore=dist", "node_modules/wheel/a.pem",
		"node_modules/@kit/axle/index.js", "node_modules/.pnpm/hub@1/node_modules/hub/index.js",
		"node_modules/.cache/built.js", "private/node_modules/wheel/index.js", "../outside/index.js",
		sitePackages+"clay/fire.py", ".venv/bin/activate", "vendor/acme/kiln/Kiln.php", "vendor/notes.txt")
}

func TestInstalledPackagesAreReadOnlyByName(t *testing.T) {
	root := installedTree(t).open()
	wantList(t, root, "node_modules/wheel", "node_modules/wheel/.gitignore", "node_modules/wheel/dist/index.js")
	wantList(t, root, "node_modules/@kit/axle", "node_modules/@kit/axle/index.js")
	wantList(t, root, sitePackages+"clay", sitePackages+"clay/fire.py")
	wantList(t, root, "vendor/acme/kiln", "vendor/acme/kiln/Kiln.php")
	wantList(t, root, ".", ".gitignore", ".residentignore", "a.js")
	wantUnreachable(t, root, ErrIgnored, "node_modules", "node_modules/wheel/a.pem", "node_modules/.cache/built.js",
		"private/node_modules/wheel/index.js", ".venv/bin/activate", "vendor/notes.txt")
	if got := root.Installed("clay/fire.py"); !slices.Equal(got, []string{sitePackages + "clay/fire.py"}) {
		t.Errorf("clay is installed at %q", got)
	}
}

func TestAPackagesLinkLeadsOnlyToWhatIsOpen(t *testing.T) {
	const hub = ".pnpm/hub@1/node_modules/hub"
	tr := installedTree(t)
	for name, target := range map[string]string{
		"hub": hub, "closed": hub, "out": "../../outside", "sly": "../private/node_modules/wheel",
	} {
		tr.symlink("node_modules/"+name, target)
		root := tr.open()
		found, _ := root.Find("node_modules/" + name + "/index.js")
		if _, err := root.Read(Entry{Path: found}); (err == nil) != (name == "hub") {
			t.Errorf("%s leads to %s: %v", name, found, err)
		}
	}
}
