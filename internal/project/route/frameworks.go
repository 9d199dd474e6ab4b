package route

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/segment"
)

// A framework is a row of the table. To add one, say which calls declare a route or a group
// of routes, and add a sample to graph/testdata. Its lists are separated by spaces.
type framework struct {
	languages string
	// signs are texts of which a file's path or content must hold one.
	signs string
	// rules go by the name of a call, decorator or annotation.
	rules map[string]rule
}

// A rule returns what a call declares, or nil. The builders below take the arguments
// to look in: "0 path" is the first one, or else the keyword path.
type rule func(*call) []Declaration

const javascript = "javascript typescript tsx"

// frameworks is the table. Next.js is not in it, since its routes are files: see nextjs.go.
var frameworks = []framework{{
	// Express
	languages: javascript, signs: "express outer app.",
	rules: map[string]rule{
		"get post put patch delete head options all": endpoint("0", "").when(isOnExpress).when(hasHandler),
		"route":   group(Group, "0").when(isOnExpress),
		"use":     mount("0").when(isOnExpress),
		"Router":  group(Router, ""),
		"express": group(Application, ""),
	},
}, {
	// NestJS
	languages: javascript, signs: "@nestjs",
	rules: map[string]rule{"Controller Get Post Put Patch Delete All": mapping("0 path", "")},
}, {
	// Django, and its REST framework
	languages: "python", signs: "urlpatterns rest_framework",
	rules: map[string]rule{
		"path re_path url":           djangoPath,
		"DefaultRouter SimpleRouter": group(Router, ""),
		"register":                   viewSet,
		"action":                     viewSetAction,
	},
}, {
	// FastAPI and Flask
	languages: "python", signs: "fastapi flask .route( router. app. bp.",
	rules: map[string]rule{
		"get post put patch delete head options websocket route api_route": flaskRoute,

		"add_url_rule add_api_route": endpoint("0 rule path", "methods").then(classView),
		"FastAPI Flask":              group(Application, ""),
		"APIRouter":                  group(Router, "prefix"),
		"Blueprint":                  group(Router, "url_prefix").then(named("0", ".")),
		"include_router":             mount("prefix"),
		"mount":                      mount("0"),
		"register_blueprint":         mount("url_prefix").then(replacesPrefix),
	},
}, {
	// Rails
	languages: "ruby", signs: "routes.draw config/routes",
	rules: map[string]rule{
		"get post put patch delete match root": railsRoute,
		"resources resource":                   railsResources,
		"namespace scope member collection":    railsGroup,
		"draw":                                 mount("").then(drawnFile),
	},
}, {
	// Laravel
	languages: "php", signs: "Route::",
	rules: map[string]rule{
		"get post put patch delete options any": endpoint("0", "").when(isOnRoute).then(laravelAction("1")),
		"match":                                 endpoint("1", "0").when(isOnRoute).then(laravelAction("2")),
		"resource apiResource":                  laravelResource,
		"prefix name as controller group":       laravelGroup,
	},
}, {
	// Symfony
	languages: "php", signs: "#[Route",
	rules: map[string]rule{"Route": mapping("0 path", "methods").then(named("name", ""))},
}, {
	// Spring
	languages: "java kotlin", signs: "Mapping",
	rules: map[string]rule{
		"RequestMapping GetMapping PostMapping PutMapping PatchMapping DeleteMapping": mapping("0 value path", "method"),
	},
}, {
	// net/http, gin, chi and echo
	languages: "go", signs: "net/http gin-gonic go-chi labstack/echo",
	rules: map[string]rule{
		"GET POST PUT PATCH DELETE HEAD OPTIONS Any": endpoint("0", "").when(hasHandler),
		"Get Post Put Patch Delete Head Options":     endpoint("0", "").when(hasHandler).when(isOnChi),
		"Handle HandleFunc Method MethodFunc":        goHandle,
		"Group":                                      group(Group, "0"),
		"Route Mount StripPrefix":                    mount("0"),
		"NewRouter NewServeMux":                      group(Router, ""),
	},
}}

// when limits a rule to some calls.
func (r rule) when(accept func(*call) bool) rule {
	return func(c *call) []Declaration {
		if !accept(c) {
			return nil
		}
		return r(c)
	}
}

// then adds to what a rule declares.
func (r rule) then(add func(*call, *Declaration)) rule {
	return func(c *call) []Declaration {
		declared := r(c)
		for i := range declared {
			add(c, &declared[i])
		}
		return declared
	}
}

var verbs = strings.Fields("GET POST PUT PATCH DELETE HEAD OPTIONS")

// methodsIn returns the HTTP methods among some words, such as get, GetMapping and MethodGet.
func methodsIn(words ...string) (methods []string) {
	for _, w := range words {
		w = strings.ToUpper(strings.TrimSuffix(strings.TrimPrefix(w, "Method"), "Mapping"))
		if slices.Contains(verbs, w) {
			methods = append(methods, w)
		}
	}
	return methods
}

var pathName = lazy.Regexp(`(?i)^\$\{[\w.:]*(path|prefix|url|route|base|root|api)\w*\}$`)

// path returns an argument if it is a path, and "" if it is something else, such as a handler.
func (c *call) path(arguments string) string {
	text := c.value(arguments)
	isName := strings.HasPrefix(text, "${") && !strings.Contains(text, "/")
	if isName && (!pathName().MatchString(text) || routerName().MatchString(strings.TrimSuffix(text, "}"))) {
		return ""
	}
	return text
}

// endpoint declares a route, whose methods are the call's name or an argument.
func endpoint(path, methods string) rule {
	return func(c *call) []Declaration {
		return []Declaration{{Path: c.path(path), Methods: methodsIn(append(c.list(methods), c.name)...)}}
	}
}

func group(role Role, path string) rule {
	return func(c *call) []Declaration { return []Declaration{{Role: role, Path: c.path(path)}} }
}

var (
	identifier = lazy.Regexp(`[\pL_$][\pL\pN_$]*`)
	module     = lazy.Regexp(`(?:require|include|base_path)[(\s]+['"]([^'"]+)|__DIR__\s*\.\s*['"]([^'"]+)`)
)

// mount declares a group of the routers, functions and files that the call's arguments name.
func mount(path string) rule {
	return group(Group, path).then(func(c *call, d *Declaration) {
		for _, arg := range c.args {
			code := strings.ReplaceAll(c.code[arg.start:arg.end], "{}", "")
			if strings.ContainsAny(code, "{[") { // what is written in place is enclosed, not mounted
				continue
			}
			d.Mounts = append(d.Mounts, identifier().FindAllString(code, -1)...)
			if m := module().FindStringSubmatch(c.textOf(arg)); m != nil {
				d.Module = m[1] + m[2]
			}
		}
	})
}

// mapping is an annotation that declares a route on a method, and a prefix on a class.
func mapping(path, methods string) rule {
	isAnnotation := func(c *call) bool { return c.decorated != nil }
	return endpoint(path, methods).when(isAnnotation).then(func(c *call, d *Declaration) {
		if c.decorated.Kind == segment.Type {
			d.Role = Application
		}
	})
}

// named takes a name from an argument, and for a group adds what separates it from its routes' names.
func named(argument, separator string) func(*call, *Declaration) {
	return func(c *call, d *Declaration) {
		if name := c.value(argument); name != "" {
			d.Name = name + separator
		}
	}
}

var routerName = lazy.Regexp(`(?i)(app|router|routes?|server)$`)

func isOnExpress(c *call) bool {
	return routerName().MatchString(c.on) || c.parent.Line > 0 && c.on != ""
}
func isOnRoute(c *call) bool { return c.on == "Route" }
func isOnChi(c *call) bool   { return strings.Contains(c.text, "go-chi") && c.on != "http" }

// hasHandler tells a route from a request or a lookup, which end in a string, a literal or nothing.
func hasHandler(c *call) bool {
	if len(c.args) == 0 || c.at(c.args[len(c.args)-1].start, `"`) || c.at(c.args[len(c.args)-1].start, "{") {
		return false
	}
	if path := c.value("0"); len(c.args) > 1 && c.at(c.args[0].start, `"`) {
		return path == "" || c.name == strings.ToUpper(c.name) || strings.ContainsAny(path[:1], "/*$")
	}
	return len(c.args) > 1 && c.path("0") != "" || c.parent.Path != "" && c.parent.End >= c.lines.At(c.start) &&
		c.language != "go" // as in router.route("/a").get(handler)
}

// A restAction is one of the routes that a resource stands for.
type restAction struct {
	method, name string
	// path goes after the resource's, with "{id}" for its parameter.
	path string
}

// resource returns the routes of a resource, less those that the call's only or except leaves out.
func resource(c *call, actions []restAction, path, id, controller string) (routes []Declaration) {
	for _, a := range actions {
		_, limited := c.find("only")
		if limited && !slices.Contains(c.list("only"), a.name) || slices.Contains(c.list("except"), a.name) {
			continue
		}
		routes = append(routes, Declaration{
			Methods: strings.Fields(a.method), Path: path + strings.Replace(a.path, "{id}", id, 1),
			Controller: controller, Action: a.name,
		})
	}
	return routes
}

// singular is right for regular English nouns. It only names parameters and URL helpers.
func singular(noun string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"xes", "x"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(noun, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return noun
}

// lastName returns the last part of a qualified name.
func lastName(qualified string) string {
	return cmp.Or(qualified[strings.LastIndexAny(qualified, `.\:`)+1:], qualified)
}

// IsMethod reports whether a name is that of an HTTP method, in any case.
func IsMethod(name string) bool { return slices.Contains(verbs, strings.ToUpper(name)) }
