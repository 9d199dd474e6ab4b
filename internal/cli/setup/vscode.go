package setup

import (
	"encoding/json"
	"math"
	"strconv"

	"resident/internal/base/prose"
	"resident/internal/format"
)

var vscodeSyntax = jsonSyntax{comments: true, trailingCommas: true, bom: true}

// VS Code saves a result above a threshold to a file, and shows the model a preview.
const (
	settingsFile     = ".vscode/settings.json"
	thresholdSetting = "github.copilot.chat.agent.largeToolResultsToDisk.thresholdBytes"
	enabledSetting   = "github.copilot.chat.agent.largeToolResultsToDisk.enabled"
	defaultThreshold = 8192
	// smallPartBytes is under the default threshold.
	smallPartBytes = 8000
)

// threshold returns the largest result that the workspace's settings let
// through, and whether the user chose it.
func threshold(settings *config) (bytes int, chosen bool) {
	if settings.values[enabledSetting] == false {
		return math.MaxInt, true
	}
	number, _ := settings.values[thresholdSetting].(json.Number)
	if n, err := number.Float64(); err == nil {
		return int(n), true
	}
	return defaultThreshold, false
}

// fitVSCode makes parts and threshold agree. It raises the threshold, unless
// the user chose one: smaller parts take five times as many calls.
func (p *Plan) fitVSCode(settings *config, e *Entry) {
	limit, chosen := threshold(settings)
	_, sized := e.Flag("part-bytes")
	switch {
	case limit >= e.partBytes():
	case !chosen:
		settings.set([]string{thresholdSetting}, e.partBytes())
		p.notef("VS Code shows the model only a preview of a result over 8 KB, so %s raises that limit to %s bytes, for every tool in this workspace. "+
			"Copilot CLI sessions in VS Code keep 8 KB whatever the setting. For those, or to leave the setting alone, "+
			"run setup with --part-bytes %d: a result then takes five times as many calls.",
			settingsFile, prose.Number(e.partBytes()), smallPartBytes)
	case !sized && limit >= format.MinPartBytes:
		e.Args = append(e.Args, "--part-bytes", strconv.Itoa(limit))
		p.notef("%s limits a result to %s bytes, so --part-bytes splits results at that size.", settingsFile, prose.Number(limit))
	default:
		p.notef("VS Code will show the model only a preview of a result over %s bytes. Raise %s to %d in %s.",
			prose.Number(limit), thresholdSetting, e.partBytes(), settingsFile)
	}
}
