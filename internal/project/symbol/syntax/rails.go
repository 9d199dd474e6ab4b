package syntax

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

// The calls by which Ruby, Rails and RSpec declare methods, or name them in symbols and strings.

var (
	rbAttributes = lazy.Regexp(`^([cm]?attr_(reader|writer|accessor)|class_attribute)$`)
	rbDefiners   = wordset.Of(`define_method scope attribute enum has_one_attached has_many_attached has_rich_text
		let let! subject`)
	rbCallbacks = lazy.Regexp(`(^|_)(before|after|around)_|^(validates?|helper_method|rescue_from|layout|` +
		`private|protected|public|module_function|private_class_method)$`)
	// rbConditions names the options of a callback whose values are methods too.
	rbConditions = wordset.Of("if unless only except with")
	// railsEnqueuers are the methods of Active Job and Sidekiq that end in a call of "perform".
	railsEnqueuers = strings.Fields("perform_later perform_now perform_async perform_in perform_at")
	railsActions   = strings.Fields("index show new create edit update destroy")
)

// rbMacro reads the arguments of a call without a receiver, if it is one of these.
func (w *walk) rbMacro(n *node, macro string) {
	class, names := w.scope.Class(), n.all("arguments/@simple_symbol")
	switch {
	case class != nil && (macro == "include" || macro == "extend" || macro == "prepend"):
		class.Bases = append(w.readAll(n.all("arguments/*")), class.Bases...) // the last to be mixed in wins
	case class != nil && (macro == "delegate_missing_to" || strings.HasPrefix(macro, "def_delegator")):
		class.Flags |= Forwards
	case macro == "alias_method":
		w.rbAlias(n.first("arguments/*"), n.last("arguments/*"))
	case class != nil && rbCallbacks().MatchString(macro):
		for _, option := range n.all("arguments/@pair") {
			if rbConditions.Has(strings.Trim(w.spelling(option.first("key")), ":")) {
				names = append(names, option.all("@simple_symbol value/@simple_symbol value/@bare_symbol")...)
			}
		}
		for _, name := range names {
			skipAll(name)
			w.rbOwn(w.rbWord(name))
		}
	case names == nil:
	case rbAttributes().MatchString(macro):
		for _, name := range names {
			w.generate(w.rbAttribute(name), Variable, strings.TrimPrefix(w.spelling(name), ":"), 0).Values = nil
		}
	case rbDefiners.Has(macro) && (class != nil || macro != "scope"):
		w.rbAttribute(names[0]).Values[0].Value = guess(wrap(Call, w.read(n.first("block"))))
	case macro == "delegate":
		w.rbDelegate(n, names)
	case macro == "belongs_to", macro == "has_one", macro == "has_many", macro == "has_and_belongs_to_many":
		w.railsAssociation(n, names[0], strings.HasSuffix(macro, "many"))
	case class == nil && (macro == "resources" || macro == "resource"):
		for _, name := range names {
			w.railsResource(n, name)
		}
	}
}

// rbOption returns the word that a call gives for an option, or "".
func (w *walk) rbOption(call *node, key string) string {
	for _, pair := range call.all("arguments/@pair") {
		if strings.Trim(w.spelling(pair.first("key")), ":") == key {
			return strings.Trim(w.spelling(pair.first("value")), `:"'`)
		}
	}
	return ""
}

// rbDelegate declares methods that call those of the same names on another object.
func (w *walk) rbDelegate(n *node, names []*node) {
	holder, prefix := w.rbOption(n, "to"), w.rbOption(n, "prefix")
	to := &Expr{Op: Call, X: &Expr{Op: Member, Want: AFunction, X: self(w, n), Name: w.keep(holder), Scope: w.scope}}
	if prefix == "true" {
		prefix = holder
	}
	for _, name := range names {
		d := w.rbAttribute(name)
		d.Flags, d.For = 0, wanting(AFunction, w.referAt(Member, guess(to), w.rbWord(name)))
		if d.Values[0].Value = wrap(Call, d.For); prefix != "" {
			w.generate(d, Function, prefix+"_"+d.Name, 0)
		}
	}
}

// railsAssociation declares a method that gives the records of the model that it is named after.
func (w *walk) railsAssociation(n, name *node, many bool) {
	d := w.rbAttribute(name)
	model := d.Name
	if many {
		model = singular(model)
	}
	model = cmp.Or(w.rbOption(n, "class_name"), Capitalize(camel(model, "_")))
	if w.rbOption(n, "polymorphic") == "" && !strings.Contains(model, ":") {
		if class := wanting(AValue, w.imply(Ident, nil, model, w.rbWord(name))); !many {
			d.Values[0].Value = guess(wrap(Instance, class))
			w.generate(d, Function, "build_"+d.Name, 0)
			w.generate(d, Function, "create_"+d.Name, 0)
		}
	}
}

// railsController refers to the controller at a path such as "admin/notes", in the namespaces around a route.
func (w *walk) railsController(n *node, path string, at Span) *Expr {
	for outer := n; outer != nil && !strings.HasPrefix(path, "/"); outer = outer.parent {
		if module := w.rbOption(outer, "module"); module != "" {
			path = module + "/" + path
		} else if name := outer.first("arguments/*"); name != nil && w.spelling(outer.first("method")) == "namespace" {
			path = strings.Trim(w.spelling(name), `:"'`) + "/" + path
		}
	}
	parts, e := strings.Split(strings.TrimPrefix(path, "/")+"_controller", "/"), w.module("")
	for _, part := range parts {
		e = w.imply(Member, e, Capitalize(camel(part, "_")), at)
	}
	return e
}

// railsResource reads a route to the usual actions of a controller.
func (w *walk) railsResource(n, name *node) {
	at := w.rbWord(name)
	word := w.text[at.Start:at.End]
	if w.spelling(n.first("method")) == "resource" {
		word = plural(word)
	}
	controller := w.railsController(n, cmp.Or(w.rbOption(n, "controller"), word), at)
	only, except := w.rbOption(n, "only"), w.rbOption(n, "except")
	for _, action := range railsActions {
		if (only == "" || strings.Contains(only, action)) && !strings.Contains(except, action) {
			w.imply(Member, controller, action, at)
		}
	}
	for _, action := range n.all("arguments/@pair/@simple_symbol arguments/@pair/value/*") {
		if slices.Contains(railsActions, strings.TrimPrefix(w.spelling(action), ":")) {
			skipAll(action)
			w.referAt(Member, controller, w.rbWord(action))
		}
	}
}

var routeTarget = lazy.Regexp(`^([a-z_/\d]+)#\w+$`)

// railsAction reads a string such as "notes#show".
func (w *walk) railsAction(n *node) {
	if m := routeTarget().FindStringSubmatch(w.spelling(n)); m != nil && strings.Contains(w.file.Path, "routes") {
		mark := n.Start + int32(len(m[1]))
		w.referAt(Member, w.railsController(n, m[1], Span{n.Start, mark}), Span{mark + 1, n.End})
	}
}

var (
	sibilant = lazy.Regexp(`(ss|us|x|ch|sh)(es)?$`)
	finalY   = lazy.Regexp(`([^aeiou])(y|ies)$`)
)

// plural and singular inflect the regular nouns of English.
func plural(noun string) string {
	switch {
	case sibilant().MatchString(noun):
		return sibilant().ReplaceAllString(noun, "${1}es")
	case finalY().MatchString(noun):
		return finalY().ReplaceAllString(noun, "${1}ies")
	}
	return strings.TrimSuffix(noun, "s") + "s"
}

func singular(noun string) string {
	if sibilant().MatchString(noun) {
		return sibilant().ReplaceAllString(noun, "$1")
	}
	return strings.TrimSuffix(finalY().ReplaceAllString(noun, "${1}y"), "s")
}
