package doctor

import (
	"fmt"
	"os"
	"strings"

	"resident/internal/cli/setup"
	"resident/internal/engine"
)

// client reads a client's file. The file comes with the repository, so doctor
// never runs its command and never contacts an address in it.
func (c Config) client(client setup.Client) Result {
	runSetup := "run `resident setup " + client.Name + "`"
	if info, err := os.Stat(c.Project); err != nil || !info.IsDir() || engine.IsTooWide(c.Project) {
		return unset("there is no project to look in")
	}
	e, err := client.Read(c.Project)
	switch {
	case err != nil:
		return failed(err.Error(), "correct the file, then "+runSetup)
	case e == nil:
		return unset("not set up; to add it, " + runSetup)
	case e.Objection != "":
		return failed(fmt.Sprintf("%s has %s, which %s does not accept", client.File, e.Objection, client.Title), "remove that from the file")
	case e.Disabled:
		return unset(client.File + " turns resident off")
	case e.Remote:
		return passed(client.File + " gives the address of a server, which was not tried")
	case e.Command == "":
		return failed(client.File+" gives resident no command", runSetup)
	}
	program, err := e.Program(c.Project)
	direct := e.Direct(c.Executable)
	if err != nil {
		fix := runSetup
		if !direct {
			fix = "install it, or remove the entry and " + runSetup
		}
		// The command is not quoted: people put whole command lines there, keys and all.
		return failed("resident's command in "+client.File+" was not found, or cannot be run", fix)
	}
	if !direct {
		return passed(client.File + " starts Resident through another program, which was not run")
	}
	if r, ok := c.arguments(client, e, runSetup); !ok {
		return r
	}
	found := client.File + " starts " + program
	if program == "" {
		found = client.File + " has a command that only the client can resolve"
	}
	if kind, ok := e.Flag("judge"); ok && kind != "embedded" {
		found += "; to try its judge, give doctor the same --judge flags"
	}
	if faults, err := client.Faults(c.Project, e); err != nil {
		return failed(err.Error(), "correct the file, then "+runSetup)
	} else if faults != nil {
		return warned(strings.Join(faults, "; "), runSetup)
	}
	if hooks := client.Hooks(c.Project); hooks != "" {
		found += "; hooks: " + hooks
	}
	return passed(found)
}

// arguments reports whether a server started by the entry would answer its first call well.
func (c Config) arguments(client setup.Client, e *setup.Entry, runSetup string) (r Result, ok bool) {
	// A value that is a variable can be judged only once the client has filled it in.
	if err := c.CheckArgs(e); err != nil && !strings.Contains(err.Error(), "${") {
		return failed(fmt.Sprintf("the arguments in %s are wrong: %v", client.File, err), "correct them; `resident serve --help` lists the flags"), false
	}
	if e.RootIsMissing(c.Project) {
		return failed("--root in "+client.File+" names a folder that is not there", "correct it, or remove it and "+runSetup), false
	}
	if shortfall, err := client.Shortfall(c.Project, e); err != nil {
		return failed(err.Error(), "correct the file, then "+runSetup), false
	} else if shortfall != "" {
		return warned(shortfall, runSetup), false
	}
	if advice := client.KeyAdvice(e); advice != "" {
		return warned(client.Title+" keeps keys from the servers that it starts, and the judge needs one", "add "+advice+" to the entry"), false
	}
	return Result{}, true
}
