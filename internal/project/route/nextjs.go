package route

import (
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
)

var (
	// nextFile matches the files that Next.js serves, and gives the path in app or in pages.
	nextFile = lazy.Regexp(`(?:^|/)(?:app(/.*)?/(?:route|page)|pages(/api/.*))\.[jt]sx?$`)
	// nextExport matches a handler: the default export, or one that is named after a method.
	nextExport = lazy.Regexp(`export\s+default\b|(?:export\s+(?:async\s+)?(?:function|const)|\bas)\s+([A-Z]+)\b`)
	// notInURL matches the folders that only organise: (groups) and @slots.
	notInURL = lazy.Regexp(`/(\([^/]*\)|@[^/]*)`)
)

func (s *source) nextRoutes() (routes []Declaration) {
	file := nextFile().FindStringSubmatch(s.path)
	if file == nil {
		return nil
	}
	for _, m := range nextExport().FindAllStringSubmatchIndex(s.code, -1) {
		line := s.lines.At(m[0])
		d := Declaration{Line: line, Range: lines.Range{Start: line, End: line}, Parent: -1}
		d.Path = notInURL().ReplaceAllString(file[1], "") + strings.TrimSuffix(file[2], "/index")
		switch {
		case m[2] >= 0:
			if d.Methods = methodsIn(s.code[m[2]:m[3]]); d.Methods == nil {
				continue
			}
		case file[2] == "":
			d.Methods = []string{"GET"} // a page
		}
		if within := s.within[line]; within != nil {
			d.Handler, d.End = within.Line, within.End
		} else if m[2] < 0 {
			d.End = s.lines.Count() // a function without a name
		}
		routes = append(routes, d)
	}
	return routes
}
