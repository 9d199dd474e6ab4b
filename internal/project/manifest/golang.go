package manifest

import "golang.org/x/mod/modfile"

func readGoMod(m *Manifest, text string) {
	m.Name = modfile.ModulePath([]byte(text))
	f, err := modfile.Parse(m.Path, []byte(text), anyVersion)
	if err != nil {
		return
	}
	for _, r := range f.Require {
		m.Dependencies[r.Mod.Path] = r.Mod.Version
	}
	m.replace(f.Replace)
}

func readGoWork(m *Manifest, text string) {
	f, err := modfile.ParseWork(m.Path, []byte(text), anyVersion)
	if err != nil {
		return
	}
	for _, use := range f.Use {
		m.addMember(use.Path)
	}
	m.replace(f.Replace)
}

// anyVersion lets a version such as "latest" pass, which the go command would look up.
func anyVersion(_, version string) (string, error) { return version, nil }

func (m *Manifest) replace(directives []*modfile.Replace) {
	for _, r := range directives {
		if modfile.IsDirectoryPath(r.New.Path) {
			m.addFolder(r.Old.Path, r.New.Path)
		} else {
			m.Dependencies[r.Old.Path] = r.New.Path + "@" + r.New.Version
		}
	}
}
