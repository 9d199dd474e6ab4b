package route

import (
	"cmp"
	"strings"

	"resident/internal/base/lazy"
)

var (
	appName    = lazy.Regexp(`^app_name\s*=\s*['"](\w+)`)
	asView     = lazy.Regexp(`(\w+)\.as_view\(`)
	namedGroup = lazy.Regexp(`\(\?P(<\w+>)(?:[^()]|\([^()]*\))*\)`)
	namespace  = lazy.Regexp(`\)?,\s*(?:namespace\s*=\s*)?['"](\w+)['"][,\s]*\)$`)
)

func djangoPath(c *call) []Declaration {
	if len(c.args) < 2 || c.on != "" {
		return nil
	}
	declared, view := endpoint("0 route", "").then(named("name", "")).then(classView)(c), c.textOf(c.args[1])
	if strings.HasPrefix(view, "include(") || strings.HasSuffix(view, ".urls") {
		declared = mount("0 route")(c)
		if m := namespace().FindStringSubmatch(view); m != nil {
			declared[0].Name = m[1] + ":"
		}
	} else if at := strings.Index(c.text, "app_name"); at >= 0 && declared[0].Name != "" {
		if m := appName().FindStringSubmatch(c.text[at:]); m != nil {
			declared[0].Name = m[1] + ":" + declared[0].Name
		}
	}
	pattern := namedGroup().ReplaceAllString(declared[0].Path, "$1")
	declared[0].Path = strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$")
	return declared
}

func replacesPrefix(_ *call, d *Declaration) { d.Replaces = d.Path != "" }

func classView(c *call, d *Declaration) {
	if m := asView().FindStringSubmatch(c.text[c.start:c.closes]); m != nil {
		d.Controller = m[1]
	}
}

var viewSetActions = []restAction{
	{"GET", "list", "/"}, {"POST", "create", "/"}, {"GET", "retrieve", "/{id}/"},
	{"PUT", "update", "/{id}/"}, {"PATCH", "partial_update", "/{id}/"}, {"DELETE", "destroy", "/{id}/"},
}

// viewSet reads router.register("pots", PotViewSet), which also mounts the class's extra actions.
func viewSet(c *call) []Declaration {
	if len(c.args) < 2 || !c.at(c.skip(c.args[0].start, "r"), `"`) || !routerName().MatchString(c.on) && c.parent.Line == 0 {
		return nil
	}
	class := lastName(c.written("1 viewset"))
	routes := resource(c, viewSetActions, c.value("0"), "<pk>", class)
	name := cmp.Or(c.value("2 basename"), strings.ToLower(strings.TrimSuffix(class, "ViewSet")))
	for i, r := range routes {
		if routes[i].Name = name + "-list"; strings.HasSuffix(r.Path, "<pk>/") {
			routes[i].Name = name + "-detail"
		}
	}
	return append(routes, Declaration{Role: Group, Path: c.value("0"), Name: name + "-", Mounts: []string{class}})
}

func viewSetAction(c *call) []Declaration {
	if c.decorated == nil {
		return nil
	}
	d := Declaration{Path: cmp.Or(c.value("url_path"), c.decorated.Name) + "/"}
	d.Methods = methodsIn(c.list("methods")...)
	if d.Name = strings.ReplaceAll(c.decorated.Name, "_", "-"); d.Methods == nil {
		d.Methods = []string{"GET"}
	}
	if c.written("detail") == "True" {
		d.Path = "<pk>/" + d.Path
	}
	return []Declaration{d}
}

func flaskRoute(c *call) []Declaration {
	declared := endpoint("0 path rule", "methods")(c)
	d := &declared[0]
	if c.decorated == nil || c.on == "" || d.Path != "" && !strings.ContainsAny(d.Path[:1], "/$") || c.on == "mock" {
		return nil
	}
	if d.Name = c.decorated.Name; d.Methods == nil {
		d.Methods = []string{"GET"}
	}
	return declared
}
