package route

import (
	"cmp"
	"strings"

	"resident/internal/base/lazy"
)

// laravelTarget matches [PotController::class, 'store'], 'PotController@store', or a class or a method alone.
var laravelTarget = lazy.Regexp(`^\[?\s*['"]?([\w\\]*[A-Z]\w*(?:::class|@))?[,\s'"]*(\w*)['"\s\]]*$`)

func laravelClass(written string) string {
	return strings.Trim(strings.NewReplacer("::class", "", "@", "", `\`, "/").Replace(written), `/'"`)
}

func laravelAction(argument string) func(*call, *Declaration) {
	return func(c *call, d *Declaration) {
		d.Name = c.value("name")
		if m := laravelTarget().FindStringSubmatch(c.written(argument)); m != nil {
			d.Controller, d.Action = cmp.Or(laravelClass(m[1]), c.parent.Controller), cmp.Or(m[2], "__invoke")
		}
	}
}

var laravelActions = []restAction{
	{"GET", "index", ""}, {"POST", "store", ""}, {"GET", "show", "{id}"}, {"PUT PATCH", "update", "{id}"},
	{"DELETE", "destroy", "{id}"}, {"GET", "create", "/create"}, {"GET", "edit", "{id}/edit"},
}

func laravelResource(c *call) []Declaration {
	if !isOnRoute(c) {
		return nil
	}
	actions, name, path, id := laravelActions, c.value("0"), "", ""
	if c.name == "apiResource" {
		actions = actions[:len(actions)-2] // it has no forms
	}
	for noun := range strings.SplitSeq(name, ".") { // "photos.comments" is nested
		path, id = path+id+"/"+noun, "/{"+singular(noun)+"}"
	}
	routes := resource(c, actions, path, id, laravelClass(c.written("1")))
	for i := range routes {
		routes[i].Name = name + "." + routes[i].Action
	}
	return routes
}

// laravelGroup reads one link of a chain that ends in group(). Each link encloses the next.
func laravelGroup(c *call) []Declaration {
	if _, grouped := c.options["group"]; !isOnRoute(c) || !grouped && c.name != "group" {
		return nil
	}
	d := Declaration{Role: Group, Controller: c.parent.Controller}
	switch c.name {
	case "prefix":
		d.Path = c.value("0")
	case "name", "as":
		d.Name = c.value("0")
	case "controller":
		d.Controller = laravelClass(c.written("0"))
	default:
		d.Path, d.Name, d.Module = c.value("prefix"), c.value("as"), mount("")(c)[0].Module
	}
	return []Declaration{d}
}

// DefaultPrefix returns what a framework puts before the routes of a file that nothing mounts.
func DefaultPrefix(file string) string {
	if strings.HasSuffix("/"+file, "/routes/api.php") {
		return "/api"
	}
	return ""
}
