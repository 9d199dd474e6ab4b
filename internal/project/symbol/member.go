package symbol

import (
	"slices"
	"strings"

	"resident/internal/project/imports"
	"resident/internal/project/symbol/syntax"
)

// member returns what the name e can refer to as a member of v. There is at least one.
func (r *Resolver) member(v value, e *syntax.Expr) []referent {
	if e.Op == syntax.Member && e.Want != syntax.AType && e.Scope.File.Language.Receivers {
		return r.kotlinMember(v, e, r.declaredMember(v, e))
	}
	return r.declaredMember(v, e)
}

func (r *Resolver) declaredMember(v value, e *syntax.Expr) []referent {
	var found []referent
	switch v.form {
	case unknown, callback:
		return unresolved
	case module:
		found = r.inModule(v, e)
	case namespace:
		if found = referents(onePart(r.inNamespace(v.name, e.Name, e.Scope.File.Language.Family)), v); found != nil {
			return found
		}
		if slices.ContainsFunc(r.headed(e.Name), func(s *source) bool { return s.tree() == nil }) {
			return unresolved // a file that could not be read may declare it
		}
		if r.headed("."+e.Name) != nil && e.Scope.File.Language.BareMembers {
			return outside(v, values{{form: namespace, name: qualify(v.name, e.Name)}})
		}
		return outside(v, values{{form: foreignName, name: e.Name}})
	case object, declared:
		found = r.inherited(v, e)
	case sequence, mapping, future:
		found = outside(v, collectionMember(v, e))
	default:
		if isProxy(v, e) {
			return unresolved
		}
		found = outside(v, foreignMember(v, e))
	}
	if e.Scope.File.Language.Family == syntax.CSharp && v.form != declared && (found == nil || found[0].decl == nil) {
		found = slices.Concat(found, r.extensions(v, e))
	}
	if found == nil && e.Scope.File.Language.Family == syntax.Ruby && isCapitalized(e.Name) {
		return []referent{{on: v, values: r.undeclaredConstant(e)}} // the tree may have reopened a gem's module
	} else if found == nil {
		return []referent{{on: v, values: undeclaredMember(v, e)}}
	}
	return found
}

// isProxy reports whether v is a variable of a Python dependency, which may
// stand for something of the tree, as Django's settings and Flask's current_user do.
func isProxy(v value, e *syntax.Expr) bool {
	return e.Scope.File.Language.Family == syntax.Python && v.form == foreignName && v.from != "" &&
		!imports.IsStandardPython(v.from) && !isCapitalized(v.name)
}

// undeclaredMember knows what the members that Rust derives give.
func undeclaredMember(v value, e *syntax.Expr) values {
	if e.Scope.File.Language.Family == syntax.Rust && v.decl != nil && (e.Name == "clone" || e.Name == "default") {
		v.form = object
		return giving(values{v})
	}
	return notKnown
}

// field returns the declarations of a type's member, if the tree has any.
func (r *Resolver) field(v value, name string) []referent {
	found := r.inherited(v, &syntax.Expr{Op: syntax.Member, Name: name, Scope: v.decl.Scope})
	if found == nil || found[0].decl == nil {
		return nil
	}
	return found
}

// inherited looks for a member in a type and then its bases. It returns nil if all are known to lack it.
func (r *Resolver) inherited(v value, e *syntax.Expr) []referent {
	receiver := v
	receiver.form = object
	found, _ := r.search(v, e, v, values{receiver}, map[*syntax.Decl]bool{})
	return found
}

// mostBases bounds the types that are searched for one member, not counting those that [Resolver.declarer] passes.
const mostBases = 128

type memberName struct {
	owner *syntax.Decl
	name  string
}

// declarer returns the first of a type and its line of plain bases that may have something to say of a member.
func (r *Resolver) declarer(t *syntax.Decl, name string) *syntax.Decl {
	return r.declarers.get(memberName{t, name}, t, func() *syntax.Decl {
		if r.own(t, name) != nil || len(r.parts(t)) > 1 || t.Is(syntax.Forwards) || t.TypeParams != nil {
			return t
		}
		if bases := r.bases(t); len(bases) == 1 && bases[0].form == object && bases[0].args == nil {
			return r.declarer(bases[0].decl, name)
		}
		return t
	})
}

// search is a step of inherited. It also says how many levels up it found the member.
func (r *Resolver) search(v value, e *syntax.Expr, on value, self values, seen map[*syntax.Decl]bool) (found []referent, depth int) {
	if seen[v.decl] {
		return nil, 0
	}
	if len(seen) > mostBases {
		return slices.Clone(unresolved), 0
	}
	seen[v.decl] = true
	in := (&env{self: self}).bind(v.decl.TypeParams, v.args)
	if v.decl.Kind == syntax.Namespace {
		return r.exportedBy(v.decl.Members, e), 0
	}
	for _, d := range fitting(nearest(r.own(v.decl, e.Name), e.Pos), e) {
		found = append(found, referent{decl: d, env: r.attachedEnv(d, in, v.args), on: on})
	}
	// An assignment in a subclass does not declare its base's field anew, nor an overload hide another.
	if found != nil && !found[0].decl.Is(syntax.Implicit) && slices.ContainsFunc(found, func(f referent) bool { return takes(f.decl, e) }) {
		return found, 0
	}
	var best, doubt []referent
	if slices.ContainsFunc(r.parts(v.decl), func(part *syntax.Decl) bool { return part.Is(syntax.Forwards) }) {
		doubt = slices.Clone(unresolved)
	}
	for _, base := range r.basesIn(v.decl, in) {
		if base.form == module { // which a literal spreads
			if f := r.member(base, e); f[0].decl != nil && best == nil {
				best = f
			}
			continue
		} else if base.form != object {
			doubt = append(doubt, r.foreignBase(base, e, on)...)
			continue
		}
		through := on
		if familyOf(v.decl) == syntax.Go && v.decl.Kind != syntax.Interface {
			through = base // an embedded field is the receiver
		} else if familyOf(v.decl) != syntax.Go && base.args == nil {
			base.decl = r.declarer(base.decl, e.Name)
		}
		// The shallowest wins in Go, and elsewhere the first.
		f, d := r.search(base, e, through, self, seen)
		if f = slices.DeleteFunc(f, isPrivate); len(f) > 0 && f[0].decl == nil {
			doubt = append(doubt, f...)
		} else if len(f) > 0 && (best == nil || d+1 < depth && familyOf(v.decl) == syntax.Go) {
			best, depth = f, d+1
		}
	}
	switch {
	case best != nil:
		return best, depth
	case found != nil:
		return found, 0
	}
	return doubt, 0
}

func isPrivate(f referent) bool { return f.decl != nil && f.decl.Is(syntax.Private) }

// foreignBase says what a base that is not in the tree may have for a member.
func (r *Resolver) foreignBase(base value, e *syntax.Expr, on value) []referent {
	switch {
	case base.form == unknown, base.form == declared, on.decl != nil && familyOf(on.decl) == syntax.Rust:
		return unresolved
	case on.decl != nil && familyOf(on.decl) == syntax.Go && on.decl.Kind != syntax.Interface:
		return r.member(base, e)
	}
	return outside(on, notKnown)
}

// takes reports whether a declaration can take the arguments that a name is called with.
func takes(d *syntax.Decl, e *syntax.Expr) bool {
	if e.N == 0 || d.Kind != syntax.Function || d.Is(syntax.Variadic) {
		return true
	}
	switch given := int(e.N) - 1; familyOf(d) {
	case syntax.Go, syntax.Java:
		return given == len(d.Params) || given < len(d.Params) && !languageOf(d).FixedArity
	case syntax.Rust:
		return given == len(d.Params) || e.Want != syntax.AFunction
	}
	return true
}

// own returns the members of a type that it declares itself, in any of its parts.
func (r *Resolver) own(t *syntax.Decl, name string) (decls []*syntax.Decl) {
	for _, part := range r.parts(t) {
		if part.Members != nil {
			decls = append(decls, part.Members.Names[name]...)
		}
	}
	var attached []*syntax.Decl
	switch f := t.File(); f.Language.Family {
	case syntax.Go:
		if t.Scope.Parent == nil && t.Kind != syntax.Interface && decls == nil {
			attached = r.inPackage(r.byPath[f.Path].dir, f.Package, name).methods
		}
	case syntax.JavaScript:
		attached = f.Attached[name]
	case syntax.Rust:
		for _, impl := range r.impls(t) {
			decls = append(decls, impl.Members.Names[name]...)
		}
	}
	for _, d := range attached {
		if d.Owner.Head() == t.Name {
			decls = append(decls, d)
		}
	}
	return onePart(decls)
}

// attachedEnv binds the type parameters that a Go method or a Rust impl declares anew for its type.
func (r *Resolver) attachedEnv(d *syntax.Decl, in *env, args []values) *env {
	if d.Owner == nil || d.Owner.Op != syntax.Index || args == nil {
		return in
	}
	params := make([]*syntax.Decl, len(d.Owner.Args))
	for i, arg := range d.Owner.Args {
		holder := d
		if d.Scope.HoldsMembers() {
			holder = d.Scope.Owner
		}
		if at := slices.IndexFunc(holder.TypeParams, func(p *syntax.Decl) bool { return p.Name == arg.Head() }); at >= 0 {
			params[i] = holder.TypeParams[at]
		}
	}
	return in.bind(params, args)
}

// parts returns all the declarations of one type, such as the parts of a
// partial class. The first stands for the type.
func (r *Resolver) parts(t *syntax.Decl) []*syntax.Decl {
	return r.parted.get(t, nil, func() []*syntax.Decl {
		all := t.Scope.Names[t.Name]
		switch f := t.File(); {
		case f.Language.Family == syntax.Ruby:
			all = r.rubyParts(t)
		case !t.Scope.IsTop():
		case f.Language.Family == syntax.CSharp:
			all = r.inNamespace(namespaceOf(t.Scope), t.Name, syntax.CSharp)
		case f.Language.Family == syntax.Go:
			all = r.inPackage(r.byPath[f.Path].dir, f.Package, t.Name).top
		}
		if !slices.Contains(all, t) {
			return []*syntax.Decl{t}
		}
		return slices.DeleteFunc(slices.Clone(all), func(d *syntax.Decl) bool { return d != t && !isType(d) && d.Kind != syntax.Namespace })
	})
}

func (r *Resolver) sameType(a, b *syntax.Decl) bool {
	return a == b || a.Name == b.Name && slices.Contains(r.parts(a), b)
}

// impls returns the blocks that give a Rust type its members.
func (r *Resolver) impls(t *syntax.Decl) []*syntax.Decl {
	return r.impled.get(t, nil, func() (impls []*syntax.Decl) {
		if t.Kind != syntax.Class {
			return nil
		}
		for _, f := range r.declaring(r.files, syntax.Rust, t.Name) {
			for _, impl := range f.Impls {
				if impl.Owner.Head() == t.Name && slices.ContainsFunc(r.typeOf(impl.Owner, nil), func(v value) bool { return v.decl == t }) {
					impls = append(impls, impl)
				}
			}
		}
		return impls
	})
}

// basesIn returns what a type extends, implements or embeds.
func (r *Resolver) basesIn(t *syntax.Decl, in *env) (bases values) {
	if in != nil && in.params == nil {
		return r.bases(t)
	}
	parts := r.parts(t)
	if familyOf(t) == syntax.Rust {
		parts = slices.Concat(parts, r.impls(t))
	}
	for _, part := range parts {
		for _, base := range part.Bases {
			bases = append(bases, r.typeOf(base, in)...)
		}
		if part.Kind == syntax.Class && part.Type != nil { // Go's "type A B" has the fields of B
			bases = append(bases, r.typeOf(part.Type, in)...)
		}
	}
	return bases
}

func (r *Resolver) bases(t *syntax.Decl) values {
	return r.based.get(t, nil, func() values { return r.basesIn(t, nil) })
}

// underlying returns what a Go type such as "type A []B" is made of, or else v.
func (r *Resolver) underlying(v value) values {
	found := values{v}
	if v.form == object && v.decl.Kind == syntax.Class && v.decl.Type != nil {
		r.follow(v.decl, func() {
			found = r.typeOf(v.decl.Type, (*env)(nil).bind(v.decl.TypeParams, v.args)).flatMap(r.underlying)
		})
	}
	return found
}

// extensions returns the C# extension methods that a call on v can mean. One
// whose receiver is not plainly of v's type only leaves the call in doubt.
func (r *Resolver) extensions(v value, e *syntax.Expr) (found []referent) {
	all := r.packaged.get(packageName{name: e.Name, pkg: "extensions", family: syntax.CSharp}, packageDecls{}, func() (all packageDecls) {
		for _, f := range r.parse(r.headed(".this")) {
			all.methods = append(all.methods, f.Attached[e.Name]...)
		}
		return all
	})
	for _, d := range all.methods {
		if len(d.Params) > 0 && slices.ContainsFunc(r.typeOf(d.Params[0].Type, nil), func(p value) bool {
			return p.form == object && v.form == object && r.inherits(v.decl, p.decl) == yes || p.form == foreignObject && v.form == p.form && v.name == p.name
		}) {
			found = append(found, referent{decl: d, on: v})
		}
	}
	return found
}

// giving returns a function of which only the result is known.
func giving(result values) values { return values{{form: foreignName, args: []values{result}}} }

// collectionMember returns what is known of a member of one of the language's own collections.
func collectionMember(v value, e *syntax.Expr) values {
	l := e.Scope.File.Language
	var result values
	switch element := v.arg(len(v.args) - 1); {
	case l.GiveElement.Has(e.Name):
		result = element
	case v.form == mapping && l.Family == syntax.Rust && strings.HasPrefix(e.Name, "get"), v.form == mapping && l.GiveValues.Has(e.Name):
		result = collection(sequence, element)
	case l.GiveSame.Has(e.Name):
		result = values{v}
	case v.form == mapping && l.GiveKeys.Has(e.Name):
		result = collection(sequence, v.arg(0))
	case v.form == mapping && l.GivePairs.Has(e.Name):
		result = collection(sequence, collection(tuple, v.args...))
	default:
		return notKnown
	}
	if (l.Family == syntax.CSharp || l.Receivers) && e.N == 0 { // a property
		return result
	}
	return giving(result)
}

// foreignMember returns what is known of a member of something outside the tree.
func foreignMember(v value, e *syntax.Expr) values {
	switch isGo := e.Scope.File.Language.Family == syntax.Go; {
	case v.form == foreignModule:
		return values{{form: foreignName, name: e.Name, from: v.name}}
	case isGo && imports.IsStandardGo(v.from) && !goGeneric.Has(v.from):
		return values{{form: foreignName, from: v.from}}
	case isPlatformObject(v) && platformFields[e.Name] != "":
		return values{{form: foreignObject, name: platformFields[e.Name]}}
	case !isGo && v.form == foreignName:
		return values{{form: foreignName, name: e.Name, from: v.name}}
	}
	return notKnown
}
