package overview

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
)

var (
	hashHeading = lazy.Regexp(`^(#{1,6}|={1,6}) +(.*?)[ #=]*$`)
	underline   = lazy.Regexp(`^(?:={3,}|-{3,}|~{3,}|\^{3,}|\*{3,})$`)
	// decoration is what is left out to see whether a line says anything: images, badges, tags and link targets.
	decoration = lazy.Regexp(`\[?!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])(?:\]\([^)]*\)|\]\[[^\]]*\])?|<[^>]*>|<\w+\b[^>]*$|^[^<]*"\s*/?>|^\s*[\w-]+="[^"]*"|&\w+;|^\s*\[[^\]]+\]: .*|^\s*\.\. .*|^\s+:[\w-]+:.*|\|[\w -]+\|_?$|^> \[!\w+\]`)
	link       = lazy.Regexp(`\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])`)
	onlyLinks  = lazy.Regexp(`^\s*(?:[-*+] |\d+\. )?(?:(?:\[[^\]]*\]\([^)]*\)|<a .*</a>)[\s|·•/-]*)+$`)

	structureTitle = lazy.Regexp(`(?i)^\W*(?:\d[\d.]* )?(?:the )?(?:(?:(?:project|repo|repository|code|codebase|source|source code|directory|folder|monorepo|workspace|high.level|system|core|overall)\W+)+` +
		`(?:structure|layout|organi[sz]ation|architecture|map|tree|tour)|(?:structure|layout|organi[sz]ation|overview) of the (?:code|source|repo|project).*|architecture(?: overview)?|` +
		`(?:code|codebase|repo|repository) overview|(?:key|important|main) (?:directories|folders)|director(?:y|ies)|bird.s.eye view)\W*$`)
	// These are about structure only in a README or a contributors' guide.
	partsTitle    = lazy.Regexp(`(?i)^\W*(?:structure|layout|design|internals|packages|crates|modules|components|how it works|what's inside)\W*$`)
	structureName = lazy.Regexp(`(?i)^(?:architecture|(?:project|repo|code|directory|internal)[-_]?(?:structure|layout|architecture)|structure|design|internals|codebase|code[-_]?map)$`)
	guideName     = lazy.Regexp(`(?i)^(?:readme|contributing|contribute|hacking|develop(?:ment|ing|ers?)?(?:[-_]guide)?|build(?:ing)?|install|testing|agents|claude|copilot-instructions)$`)
	offTopicTitle = lazy.Regexp(`(?i)^who|sponsor|donat|backer|licen[cs]e|contents|^toc$|contribut|conduct|star|community|thank|credit|acknowledg|author|badge|screenshot|translat|support|security|changelog|release|demo\b|links$|now available`)
)

// A section is a heading and the lines up to the next. A document's first has no heading, and may be empty.
type section struct {
	lines.Range
	title string
	level int
}

func sections(f *snapshot.Analysed) []section {
	all := []section{{Range: lines.Range{Start: 1}}}
	var underlines []byte // their order gives their levels
	fenced := false
	for n := 1; n <= f.Lines.Count(); n++ {
		line := strings.TrimRight(f.Lines.Line(n), " \r\n")
		m := hashHeading().FindStringSubmatch(line)
		switch {
		case isFence(line):
			fenced = !fenced
		case fenced:
		case m != nil:
			all = append(all, section{lines.Range{Start: n}, plain(m[2]), len(m[1])})
		case n > 1 && underline().MatchString(line) && !f.Lines.IsBlank(n-1) && all[len(all)-1].Start != n-1 || n == 2 && len(all) == 1 && underline().MatchString(line):
			if !slices.Contains(underlines, line[0]) {
				underlines = append(underlines, line[0])
			}
			all = append(all, section{lines.Range{Start: n - 1}, plain(f.Lines.Line(n - 1)), 1 + slices.Index(underlines, line[0])})
		}
	}
	for i := range all {
		all[i].End = f.Lines.Count()
		if i+1 < len(all) {
			all[i].End = all[i+1].Start - 1
		}
	}
	return all
}

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1
}

// plain returns a line as a reader would see it.
func plain(line string) string {
	return strings.TrimSpace(link().ReplaceAllString(decoration().ReplaceAllString(strings.TrimRight(line, "\r\n"), ""), "$1"))
}

// prose returns the runs of some lines that are left without badges, pictures, comments and lists of links.
func prose(f *snapshot.Analysed, file int, r lines.Range, why string) []Excerpt {
	var kept []int
	fenced, commented := false, false
	for n := r.Start; n <= r.End; n++ {
		line := f.Lines.Line(n)
		if isFence(line) {
			fenced = !fenced
		}
		wasCommented := commented
		if opens, closes := strings.LastIndex(line, "<!--"), strings.LastIndex(line, "-->"); opens != closes && !fenced {
			commented = opens > closes
		}
		const mostMarkup = 5 // bytes of a line for each that is read
		said := plain(line)
		if fenced || isFence(line) || !commented && !wasCommented && said != "" && !onlyLinks().MatchString(line) && len(line) <= mostMarkup*len(said)+40 {
			kept = append(kept, n)
		}
	}
	return runs(f, file, kept, why)
}

// runs joins lines, which are in order, wherever what lies between costs less than another label.
func runs(f *snapshot.Analysed, file int, kept []int, why string) (all []Excerpt) {
	for _, n := range kept {
		if last := len(all) - 1; last >= 0 && (n <= all[last].End+1 || f.TokensOf(all[last].End+1, n-1) <= labelTokens) {
			all[last].End = max(all[last].End, n)
		} else {
			all = append(all, Excerpt{file, lines.Range{Start: n, End: n}, why})
		}
	}
	return all
}

// readme returns a folder's own README, in the first language if it has several.
func (t *tree) readme(folder string) (int, bool) {
	places := []string{folder}
	if folder == t.folder {
		places = append(places, folder+".github/", folder+"docs/")
	}
	for _, place := range places {
		found := slices.DeleteFunc(t.in(place), func(i int) bool {
			f := t.Resident[i]
			return !strings.HasPrefix(strings.ToLower(path.Base(f.Path)), "readme") || strings.TrimSpace(f.Text) == "" || filetype.ByPath(f.Path).Kind == filetype.Code
		})
		if len(found) > 0 {
			return slices.MinFunc(found, func(a, b int) int { return len(stemOf(t.Resident[a].Path)) - len(stemOf(t.Resident[b].Path)) }), true
		}
	}
	return 0, false
}

// about returns the README's opening. Without one, it makes do with the docs' front page and the code's own comments.
func (t *tree) about(entries []int) []Excerpt {
	if i, ok := t.readme(t.folder); ok {
		return t.opening(i, "it is the README's opening")
	}
	var all []Excerpt
	for _, i := range slices.Concat(t.in(t.folder), t.in(t.folder+"docs/"), t.in(t.folder+"doc/")) {
		if stem := strings.ToLower(stemOf(t.Resident[i].Path)); filetype.ByPath(t.Resident[i].Path).Role == filetype.Docs && (stem == "index" || stem == "overview" || stem == "introduction") {
			all = append(all, t.opening(i, "it is the docs' opening")...)
		}
	}
	// A monorepo may leave it to its main package.
	for _, m := range t.mainManifests[:min(2, len(t.mainManifests))] {
		if i, ok := t.readme(m.folder); ok && all == nil {
			all = t.opening(i, "it is the opening of the main package's README")
		}
	}
	if all != nil {
		return all
	}
	commented := slices.Concat(t.frontFiles(t.folder), entries)
	for _, i := range commented[:min(len(commented), 4)] { // more would crowd out the code
		if r, ok := headComment(t.Resident[i]); ok {
			all = append(all, Excerpt{i, r, "it is the comment that opens a main file"})
		}
	}
	return all
}

func (t *tree) opening(i int, why string) (all []Excerpt) {
	const mostSections = 5 // what follows is reference
	f, taken, skipBelow := t.Resident[i], 0, 0
	parts := sections(f)
	for n, s := range parts {
		if skipBelow > 0 && s.level > skipBelow {
			continue
		}
		skipBelow = 0
		if n > 1 && offTopicTitle().MatchString(strings.ReplaceAll(strings.ToLower(s.title), "start", "")) {
			skipBelow = s.level
			continue
		}
		said := prose(f, i, s.Range, why)
		if n > 1 && len(said) == 1 && said[0].End == s.Start && (n+1 == len(parts) || parts[n+1].level <= s.level) {
			continue // a heading over pictures or links
		}
		all = append(all, said...)
		taken++
		if taken > mostSections {
			break
		}
	}
	return all
}

// documents returns the project's own prose that is near the top, the shallowest first.
func (t *tree) documents() (found []int) {
	const deepest, most = 4, 400
	for i := t.first; i < t.limit; i++ {
		f := t.Resident[i]
		isProse := filetype.ByPath(f.Path).Role == filetype.Docs && !strings.HasSuffix(f.Path, ".txt") || guideName().MatchString(path.Base(f.Path)) && !strings.HasPrefix(f.Text, "#!") && path.Base(f.Path) != "BUILD"
		folderRole := t.folderRole(folderOf(f.Path))
		if isProse && t.role(i) != filetype.History && folderRole != filetype.Test && folderRole != filetype.Example && depth(f.Path)-depth(t.folder) <= deepest {
			found = append(found, i)
		}
	}
	slices.SortStableFunc(found, t.shallowFirst)
	return found[:min(len(found), most)]
}

// isCentral reports whether a document is about the whole, and not about one package.
func (t *tree) isCentral(i int) bool {
	top, _, nested := strings.Cut(t.Resident[i].Path[len(t.folder):], "/")
	return !nested || top == ".github" || strings.Contains(strings.ToLower(top), "doc") || top == "guides" || top == "website" || top == "contributing"
}

// isGuide reports whether a document is written for those who work on the whole.
func (t *tree) isGuide(i int) bool {
	name := t.Resident[i].Path
	if strings.EqualFold(stemOf(name), "readme") {
		own, ok := t.readme(t.folder)
		return ok && own == i
	}
	const deepest = 3
	// In a manual, these are about the reader's own project.
	isForUsers := folderOf(name) != t.folder && slices.Contains([]string{"install", "testing", "build"}, stemOf(name)) && !strings.Contains(name, "dev") && !strings.Contains(name, "contrib")
	return t.isCentral(i) && !isForUsers && depth(name)-depth(t.folder) <= deepest && guideName().MatchString(stemOf(name))
}

// structure returns the sections of the docs that say how the code is laid out.
func (t *tree) structure() []Excerpt {
	const why = "it describes the structure"
	var inGuides, pages, elsewhere []Excerpt
	for _, i := range t.documents() {
		f := t.Resident[i]
		if !t.isCentral(i) {
			continue
		}
		all := sections(f)
		if structureName().MatchString(stemOf(f.Path)) {
			page := prose(f, i, lines.Range{Start: 1, End: f.Lines.Count()}, why)
			if strings.Contains(strings.ToLower(stemOf(f.Path)), "architecture") || t.namesFolders(f.Text) {
				pages = append(pages, page...)
			}
			continue
		}
		for n, s := range all {
			if !structureTitle().MatchString(s.title) && (!t.isGuide(i) || !partsTitle().MatchString(s.title)) {
				continue
			}
			for _, below := range all[n+1:] {
				if below.level <= s.level {
					break
				}
				s.End = below.End
			}
			// A manual's "Project layout" is as often that of the reader's project.
			if t.isGuide(i) {
				inGuides = append(inGuides, prose(f, i, s.Range, why)...)
			} else if t.namesFolders(f.Lines.Slice(s.Start, s.End)) {
				elsewhere = append(elsewhere, prose(f, i, s.Range, why)...)
			}
		}
	}
	return slices.Concat(pages, inGuides, elsewhere)
}

var folderWord = lazy.Regexp(`[\w.-]+(?:/[\w.-]+)*/`)

// namesFolders reports whether most of the folders that a text names are this tree's.
func (t *tree) namesFolders(text string) bool {
	const fewest = 3
	named := slices.Compact(slices.Sorted(slices.Values(folderWord().FindAllString(text, -1))))
	found := 0
	for _, folder := range named {
		if first, limit := t.under(t.folder + strings.TrimPrefix(folder, "./")); first < limit {
			found++
		}
	}
	return found >= fewest && 2*found > len(named)
}

// frontFiles returns the files of a folder in which a language keeps the package's own comment.
func (t *tree) frontFiles(folder string) []int {
	order := []string{"doc", "package-info", "__init__", "lib", "mod", "index", path.Base(folder), "main"}
	place := func(i int) int { return slices.Index(order, stemOf(t.Resident[i].Path)) }
	found := slices.DeleteFunc(slices.Concat(t.in(folder), t.in(folder+"src/")), func(i int) bool {
		f := t.Resident[i]
		return !isProgram(f) || place(i) < 0 && (f.Language != "go" || !strings.Contains(f.Text[:min(len(f.Text), 1000)], "// Package "))
	})
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(uint(place(a)), uint(place(b))) })
	return found
}

var (
	commentLine = lazy.Regexp(`^\s*(?://|/\*|\*|# |#$|--)`)
	notAComment = lazy.Regexp(`(?i)copyright|licen[cs]e|spdx|eslint|@ts-|go:build|coding[:=]|frozen_string|<reference|prettier|noqa|pylint|ruff:`)
)

// headComment returns the first comment of a file that is not a legal notice or a pragma, if no code comes before it.
func headComment(f *snapshot.Analysed) (lines.Range, bool) {
	const longest, furthest = 20, 60 // lines
	for n := 1; n <= min(f.Lines.Count(), furthest); n++ {
		line, start := f.Lines.Line(n), n
		switch {
		case f.Lines.IsBlank(n) || strings.HasPrefix(line, "#!") || strings.HasPrefix(line, "<?php"):
			continue
		case strings.HasPrefix(line, `"""`), strings.HasPrefix(line, "/*"):
			closer := strings.Replace(line[:2], "/*", "*/", 1)
			for n < f.Lines.Count() && !strings.Contains(f.Lines.Slice(start, n)[2:], closer) && n-start < furthest {
				n++
			}
		case commentLine().MatchString(line):
			for n < f.Lines.Count() && commentLine().MatchString(f.Lines.Line(n+1)) {
				n++
			}
		default:
			return lines.Range{}, false
		}
		r := lines.Range{Start: start, End: min(n, start+longest-1)}
		if !notAComment().MatchString(f.Lines.Slice(r.Start, r.End)) {
			return r, true
		}
	}
	return lines.Range{}, false
}

// purpose returns the first sentence in which a folder says what it is for, or "".
func (t *tree) purpose(folder string) string {
	for _, m := range t.manifests {
		if m.folder == folder && m.Description != "" {
			return sentence(m.Description)
		}
	}
	for _, i := range t.frontFiles(folder) {
		if r, ok := headComment(t.Resident[i]); ok {
			if said := firstSentence(t.Resident[i], r, "/*!#-\" \t\r\n"); said != "" {
				return said
			}
		}
	}
	if i, ok := t.readme(folder); ok && folder != t.folder {
		f := t.Resident[i]
		all := sections(f)
		for _, s := range all[:min(len(all), 2)] {
			if s.level > 0 {
				s.Start++
			}
			for _, x := range prose(f, i, s.Range, "") {
				if said := firstSentence(f, x.Range, "=->*~ \t\r\n"); said != "" {
					return said
				}
			}
		}
	}
	return ""
}

// firstSentence reads the first paragraph of some lines, less the marks around each.
func firstSentence(f *snapshot.Analysed, r lines.Range, marks string) string {
	var words []string
	for n := r.Start; n <= r.End; n++ {
		line := strings.Trim(plain(f.Lines.Line(n)), marks)
		if line == "" && words != nil || isFence(line) {
			break
		}
		words = append(words, strings.Fields(line)...)
	}
	const fewest = 3 // a title says nothing new
	if len(words) < fewest || slices.Contains(words, "|") {
		return ""
	}
	return sentence(strings.Join(words, " "))
}

func sentence(text string) string {
	const mostWords, longest = 16, 160
	text, _, _ = strings.Cut(text, ". ")
	words := strings.Fields(text)
	n := min(len(words), mostWords)
	for len(strings.Join(words[:n], " ")) > longest {
		n--
	}
	if text = strings.Join(words[:n], " "); n > 0 && n < len(words) {
		return text + "…"
	}
	return strings.TrimSuffix(text, ".")
}
