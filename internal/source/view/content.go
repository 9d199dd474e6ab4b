package view

import (
	"strings"

	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
	"resident/internal/source/summary"
	"resident/internal/source/walk"
)

// Sizes in bytes above which a file that is not source counts as data. Its atoms are
// nearly all distinct, so it costs the ledger about as much as it would verbatim.
const (
	// smallFile, about 1,000 tokens, is cheap whatever it holds.
	smallFile = 4 << 10
	// maxTable is for rows, of which a few say as much as all.
	maxTable = 8 << 10
	// maxStructured is above nearly all JSON and XML that people write by hand.
	maxStructured = 32 << 10
	// maxText is for YAML, which is more often written by hand, and for word lists.
	maxText = 64 << 10
	// maxConfiguration admits the largest hand-kept settings and API descriptions.
	maxConfiguration = 256 << 10
	// maxUnknown is for any other type, which may be source in a rare language.
	maxUnknown = 1 << 20
)

var (
	jsonExtensions  = wordset.Of(`.json .jsonc .json5 .geojson .topojson .har .gltf .tfstate`)
	xmlExtensions   = wordset.Of(`.xml .kml .gpx .rdf .rss .atom .vot .graphml .drawio .osm`)
	tableExtensions = wordset.Of(`.csv .tsv .psv .ecsv`)
	listExtensions  = wordset.Of(`.txt .dat .data .dic .lst .list`)
	fixtureFolders  = wordset.Of(`testdata test_data test-data fixture fixtures __fixtures__ __snapshots__ snapshots
		golden goldens cassettes corpus datasets`)
	configurationFolders = wordset.Of(`.github .gitlab .circleci .vscode config configs conf res layout templates`)
	configurationWords   = wordset.Of(`package composer tsconfig pom build openapi swagger asyncapi api schema config
		configuration settings compose values manifest androidmanifest ci pipeline pipelines workflow template`)
)

// byContent returns the reason to skip a file that its name did not decide, and its summary.
func byContent(in Input, n fileName, text string) (skip, brief string) {
	if in.Vendored != walk.Unset && isLibraryCopy(n, text) {
		return Vendored, ""
	}
	switch {
	case len(text) > maxUnknown, n.under(fixtureFolders):
	case n.layer == filetype.SourceLocale && filetype.IsExtracted(n.base) && len(text) > maxConfiguration:
		return Translations, ""
	case n.layer == filetype.SourceLocale, n.layer == filetype.Schema && !isDump(text):
		return "", "" // a program may have written it, but people must read it
	}
	if in.Generated != walk.Unset {
		switch {
		case n.ext == ".map" && strings.HasPrefix(text, "{") && strings.Contains(text, `"mappings"`):
			return SourceMap, ""
		case isGenerated(n, text), isGeneratedPage(n, text):
			return Generated, ""
		case isMinified(n, text):
			return Minified, ""
		}
	}
	// At this size even a file with a source's extension can be a program's input.
	if len(text) > maxConfiguration && (n.ext == ".sql" && isDump(text) || n.kind.IsSource() && n.under(fixtureFolders)) {
		return Data, summary.Text(text)
	}
	if n.kind.IsSource() || n.layer == filetype.Template || strings.HasPrefix(text, "#!") {
		return "", ""
	}
	if isEncoded(text) {
		return Encoded, ""
	}
	if len(text) <= smallFile {
		return "", ""
	}
	if n.ext == ".log" || strings.HasSuffix(strings.TrimRight(n.base, "0123456789-"), ".log.") {
		return Log, summary.Log(text)
	}
	if summarise, limit := format(n, text); summarise != nil {
		if len(text) > limit {
			return Data, summarise(text)
		}
		return "", ""
	}
	lines := sampleLines(text)
	switch {
	case mostly(lines, hasTimeOfDay) && !mostly(lines, isNumeric):
		return Log, summary.Log(text)
	case mostly(lines, isNumeric), len(text) > maxUnknown,
		len(text) > maxStructured && n.under(fixtureFolders),
		len(text) > maxStructured && n.under(dataFolder) && listExtensions.Has(n.ext),
		len(text) > maxConfiguration && listExtensions.Has(n.ext),
		len(text) > maxText && listExtensions.Has(n.ext) && mostly(lines, isListEntry):
		return Data, summary.Text(text)
	}
	return "", ""
}

// IsWorthShowing reports whether a skipped file should be resident once an intent asks about it.
// The summary of a log or a table says more than some of its rows, and other files have no lines to read.
func IsWorthShowing(path, skip string, size int64) bool {
	switch skip {
	case Generated, Vendored, Translations:
		return size <= maxUnknown
	case LockFile, Snapshot, Image:
		return size <= maxConfiguration
	case Data:
		_, limit := format(nameOf(path), "")
		return limit > maxTable && size <= maxConfiguration
	}
	return false
}

// dataFolder is also a common name for a layer of source, in any language.
var dataFolder = wordset.Of(`data`)

// format returns how to summarise a structured file, and the size above which to do so.
func format(n fileName, text string) (summarise func(string) string, limit int) {
	switch {
	case tableExtensions.Has(n.ext):
		return summary.Table, maxTable
	case n.ext == ".jsonl", n.ext == ".ndjson":
		return summary.JSON, maxTable
	case jsonExtensions.Has(n.ext):
		summarise, limit = summary.JSON, maxStructured
	case xmlExtensions.Has(n.ext):
		summarise, limit = summary.XML, maxStructured
	case n.ext == ".yaml", n.ext == ".yml":
		summarise, limit = summary.YAML, maxText
	default:
		return nil, 0
	}
	head := text[:min(len(text), 512)] // where a document declares its schema
	switch {
	case n.under(fixtureFolders), n.under(dataFolder):
		limit /= 4
	case n.under(configurationFolders), n.hasWord(configurationWords),
		strings.Contains(head, "openapi"), strings.Contains(head, "swagger"), strings.Contains(head, "json-schema.org"):
		limit = maxConfiguration
	}
	return summarise, limit
}

// sampleLines returns lines that are not blank from evenly spaced places in text,
// so that a header does not speak for the whole.
func sampleLines(text string) []string {
	const samples, maxLine = 64, 400
	var lines []string
	for i := range samples {
		piece := text[i*(len(text)/samples):]
		piece = piece[:min(len(piece), 2*maxLine)]
		if _, rest, ok := strings.Cut(piece, "\n"); ok {
			piece = rest
		}
		if line, _, _ := strings.Cut(piece, "\n"); strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// mostly reports whether three lines in four pass the test.
func mostly(lines []string, test func(string) bool) bool {
	passed := 0
	for _, line := range lines {
		if test(line) {
			passed++
		}
	}
	return passed > 0 && passed*4 >= len(lines)*3
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func isNumeric(line string) bool {
	digits, letters := 0, 0
	for i := range len(line) {
		if isDigit(line[i]) {
			digits++
		} else if isLetter(line[i]) || line[i] >= 0x80 {
			letters++
		}
	}
	return digits > 2*letters
}

func isListEntry(line string) bool { return len(strings.Fields(line)) <= 2 || isNumeric(line) }

// hasTimeOfDay looks for hh:mm:ss where log formats put it: after at most a date, a level and a host.
func hasTimeOfDay(line string) bool {
	for i := 2; i < min(len(line)-5, 48); i++ {
		if line[i] == ':' && line[i+3] == ':' && isDigit(line[i-1]) && isDigit(line[i+1]) && isDigit(line[i+4]) {
			return true
		}
	}
	return false
}

// isEncoded reports whether text is base64 or hex throughout, as certificates and embedded images are.
func isEncoded(text string) bool {
	const minRun = 60    // encoders wrap at 60, 64 or 76 columns
	if len(text) < 512 { // too short to tell, and cheap to show
		return false
	}
	encoded, other, run := 0, 0, 0
	for i := 0; i < len(text) && other*2 < len(text); i++ {
		if c := text[i]; isLetter(c) || isDigit(c) || c == '+' || c == '/' {
			run++
			continue
		}
		if run >= minRun {
			encoded += run
		} else {
			other += run + 1
		}
		run = 0
	}
	if run >= minRun {
		encoded += run
	}
	// A bundle of certificates describes each one in comments.
	bundle := len(text) > maxStructured && encoded*2 >= len(text) && strings.Contains(text, "-----BEGIN ")
	return bundle || encoded*5 >= len(text)*4 && (len(text) > smallFile || strings.HasPrefix(text, "-----BEGIN "))
}

// isDump tells a database's rows from SQL that someone wrote.
func isDump(text string) bool {
	return mostly(sampleLines(text), func(line string) bool {
		return strings.HasPrefix(line, "INSERT INTO ") || strings.HasPrefix(line, "(") ||
			strings.Count(line, "),(") > 1 || strings.Count(strings.TrimSpace(line), "\t") > 1
	})
}
