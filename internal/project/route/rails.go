package route

import (
	"cmp"
	"path"
	"strings"

	"resident/internal/base/lazy"
)

// A railsScope is what a Rails block gives to the routes in it.
type railsScope struct {
	// module is the folder of their controllers, and helper goes before the names of their URL helpers.
	module, helper string
	// Within a resource, controller is its controller and noun its name, and many says that its members have ids.
	controller, noun string
	many             bool
	// on is "member" or "collection" within such a block.
	on string
}

var railsActions = []restAction{
	{"GET", "index", ""}, {"POST", "create", ""}, {"GET", "new", "/new"}, {"GET", "show", "{id}"},
	{"GET", "edit", "{id}/edit"}, {"PATCH PUT", "update", "{id}"}, {"DELETE", "destroy", "{id}"},
}

// nested returns what a call that stands directly in a resource's block has before its path and helper.
func (s railsScope) nested() (id, helper string) {
	switch {
	case s.noun == "" || s.on != "":
		return "", s.helper
	case s.many:
		return ":" + singular(s.noun) + "_id/", s.helper + singular(s.noun) + "_"
	}
	return "", s.helper + s.noun + "_"
}

func railsController(module, name string) string {
	class := ""
	for part := range strings.SplitSeq(path.Base(name), "_") {
		class += strings.ToUpper(part[:min(1, len(part))]) + part[min(1, len(part)):]
	}
	return path.Join("controllers", module, path.Dir(name), class+"Controller")
}

func railsResources(c *call) (declared []Declaration) {
	id, helper := c.parent.rails.nested()
	for _, arg := range c.args {
		if !c.at(arg.start, ":") && !c.at(arg.start, `"`) || keyword().MatchString(c.textOf(arg)) {
			break
		}
		noun := strings.Trim(c.textOf(arg), `:'"`)
		s := railsScope{module: path.Join(c.parent.rails.module, c.value("module")), helper: helper, noun: noun}
		s.many, s.controller = c.name == "resources", cmp.Or(c.value("controller"), noun)
		actions, member, one := railsActions, "/:"+cmp.Or(c.value("param"), "id"), singular(noun)
		if !s.many {
			actions, member, one = actions[1:], "", noun
			s.controller = cmp.Or(c.value("controller"), strings.TrimSuffix(noun, "s")+"s")
		}
		prefix := id + cmp.Or(c.value("path"), noun)
		for _, r := range resource(c, actions, prefix, member, railsController(s.module, s.controller)) {
			switch r.Name = helper + one + "_path"; r.Action {
			case "index", "create":
				r.Name = helper + noun + "_path"
			case "new", "edit":
				r.Name = r.Action + "_" + r.Name
			}
			declared = append(declared, r)
		}
		if c.end > c.closes { // it has a block
			declared = append(declared, Declaration{Role: Group, Path: prefix, rails: s})
		}
	}
	return declared
}

func drawnFile(c *call, d *Declaration) { d.Module = "routes/" + c.value("0") + ".rb" }

func railsGroup(c *call) []Declaration {
	d := Declaration{Role: Group, rails: c.parent.rails}
	s, name := &d.rails, c.value("0")
	switch id, helper := s.nested(); c.name {
	case "namespace":
		d.Path = id + cmp.Or(c.value("path"), name)
		*s = railsScope{module: path.Join(s.module, cmp.Or(c.value("module"), name)), helper: helper + name + "_"}
	case "scope":
		d.Path, s.module = c.value("0 path"), path.Join(s.module, c.value("module"))
		if as := c.value("as"); as != "" {
			s.helper += as + "_"
		}
	default:
		if s.on = c.name; c.name == "member" && s.many {
			d.Path = ":id"
		}
	}
	return []Declaration{d}
}

var (
	railsPath   = lazy.Regexp(`^[:'"]([^'"\s,]*)`)
	railsTarget = lazy.Regexp(`['"]([\w/]*)#(\w+)['"]`)
)

func railsRoute(c *call) []Declaration {
	if len(c.args) == 0 {
		return nil
	}
	s, d := c.parent.rails, Declaration{Methods: methodsIn(append(c.list("via"), c.name)...)}
	name := "root"
	if m := railsPath().FindStringSubmatch(c.textOf(c.args[0])); c.name == "root" {
		d.Methods = []string{"GET"}
	} else if m != nil {
		d.Path, name = m[1], strings.ReplaceAll(strings.Trim(m[1], "/"), "/", "_")
	}
	controller := cmp.Or(c.value("controller"), s.controller, strings.Trim(path.Dir(d.Path), "/"))
	d.Action = cmp.Or(c.value("action"), path.Base(d.Path))
	if m := railsTarget().FindStringSubmatch(c.text[c.start:c.closes]); m != nil {
		controller, d.Action = cmp.Or(m[1], controller), m[2]
	}
	d.Controller, name = railsController(s.module, controller), cmp.Or(c.value("as"), name)
	on := cmp.Or(c.value("on"), s.on)
	switch id, helper := s.nested(); {
	case s.noun == "" || on == "" && s.many:
		d.Path, d.Name = id+d.Path, helper+name
	case on == "member" && s.many:
		if d.Name = name + "_" + s.helper + singular(s.noun); s.on == "" {
			d.Path = ":id/" + d.Path
		}
	default:
		d.Name = name + "_" + s.helper + s.noun
	}
	d.Name += "_path"
	return []Declaration{d}
}
