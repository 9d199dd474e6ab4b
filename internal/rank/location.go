package rank

import (
	"path"
	"strings"

	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
)

// A Location is the part of an [Index] that comes from a file's path.
type Location struct {
	Path, Dir, Ext string
	Role           filetype.Role
	// Stem is the file's name without its extension, or its folder's where the
	// name says nothing, as "index.js" does.
	Stem    Name
	Subject terms.Term // the key of the stem without any "test" affix
	Folder  terms.Term // the key of the folder above the stem
	Folders []terms.Term
}

func locate(file string) Location {
	l := Location{Path: file, Dir: path.Dir(file), Role: filetype.RoleOf(file), Ext: strings.ToLower(path.Ext(file))}
	names := strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/")
	switch names[len(names)-1] {
	case "__init__", "index", "mod", "lib", "main":
		if len(names) > 1 {
			names = names[:len(names)-1]
		}
		if len(names) > 1 && names[len(names)-1] == "src" {
			names = names[:len(names)-1]
		}
	}
	stem, folders := names[len(names)-1], names[:len(names)-1]
	l.Stem, l.Subject = nameOf(stem), nameOf(filetype.Subject(stem)).Key
	for _, folder := range folders {
		n := nameOf(folder)
		l.Folder, l.Folders = n.Key, append(l.Folders, n.Parts...)
	}
	return l
}
