package snapshot

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/source/view"
	"resident/internal/source/walk"
)

// A reading is the files of one call. Whether a file is skipped depends on that file alone, so
// those that the call or the rest of the tree asks for are admitted afterwards.
type reading struct {
	*Cache
	tree    Tree
	options Options
	entries []walk.Entry
	files   []*File
}

func (r *reading) admit(ctx context.Context) error {
	if err := r.admitNamedFolders(ctx); err != nil {
		return err
	}
	wanted := slices.Concat(r.namedByIntent(), r.wantedTranslations())
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	return parallel.Each(ctx, len(wanted), nil, func(n int) error {
		r.reload(wanted[n], true)
		return nil
	})
}

func (r *reading) reload(i int, named bool) {
	o := r.options
	o.named = named
	r.files[i] = r.load(r.slotsOf(r.tree, r.entries[i:i+1], o)[0], r.tree, r.entries[i], o)
}

// admitNamedFolders reloads the files of each folder that a call names and that
// would be skipped whole: as not vendored, and if that is not enough, as not generated.
func (r *reading) admitNamedFolders(ctx context.Context) error {
	if !r.options.Filter.narrows && r.options.Folder == "." {
		return nil
	}
	folders := make([]string, len(r.files))
	for i, f := range r.files {
		folders[i] = r.options.Filter.namedFolder(f.Path)
	}
	for _, reason := range []string{view.Vendored, view.Generated} {
		hasResident := map[string]bool{"": true}
		for i, f := range r.files {
			hasResident[folders[i]] = hasResident[folders[i]] || f.Skip == ""
		}
		err := parallel.Each(ctx, len(r.files), nil, func(i int) error {
			// A copy within the copy was not asked for.
			f := r.files[i]
			if f.Skip != reason || hasResident[folders[i]] || view.IsVendored(within(folders[i], f.Path)) {
				return nil
			}
			if reason == view.Vendored {
				r.entries[i].Vendored = walk.Unset
			} else {
				r.entries[i].Generated = walk.Unset
			}
			r.reload(i, false)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// namedByIntent returns the skipped files whose path the intent gives, or the end of whose path it
// gives if that fits no other file.
func (r *reading) namedByIntent() (named []int) {
	fitting := map[string][]int{}
	isSeparator := func(c rune) bool {
		return unicode.IsSpace(c) || strings.ContainsRune("\"'`,;:#?!()<>“”，。", c)
	}
	for word := range strings.FieldsFuncSeq(norm.NFC.String(r.options.Intent), isSeparator) {
		word = strings.TrimPrefix(strings.TrimRight(strings.ReplaceAll(word, `\`, "/"), "."), "./")
		if strings.Contains(word, ".") {
			fitting[word] = nil
		}
	}
	if len(fitting) == 0 {
		return nil
	}
	for i, f := range r.files {
		for end := norm.NFC.String(f.Path); end != ""; _, end, _ = strings.Cut(end, "/") {
			if files, ok := fitting[end]; ok {
				fitting[end] = append(files, i)
			}
		}
	}
	for word, files := range fitting {
		for _, i := range files {
			f := r.files[i]
			if (len(files) == 1 || f.Path == word) && view.IsWorthShowing(f.Path, f.Skip, r.entries[i].Size) {
				named = append(named, i)
			}
		}
	}
	return named
}

// wantedTranslations returns those into a language that the intent names, and those that
// no source locale stands for: in a format that has none, the fullest language is taken for it.
func (r *reading) wantedTranslations() (wanted []int) {
	locales := map[int]string{}
	sizes := map[string]map[string]int64{} // by extension and locale
	for i, f := range r.files {
		if f.Skip != view.Translations {
			continue
		}
		ext := path.Ext(f.Path)
		if sizes[ext] == nil {
			sizes[ext] = map[string]int64{}
		}
		locales[i], _ = filetype.LocaleOf(f.Path)
		sizes[ext][locales[i]] += r.entries[i].Size
	}
	for _, f := range r.files {
		ext := path.Ext(f.Path)
		if f.Skip == "" && sizes[ext] != nil && filetype.LayerOf(f.Path) == filetype.SourceLocale {
			delete(sizes, ext)
		}
	}
	fullest := map[string]string{}
	for ext, size := range sizes {
		bySize := func(a, b string) int { return cmp.Compare(size[a], size[b]) }
		fullest[ext] = slices.MaxFunc(slices.Sorted(maps.Keys(size)), bySize)
	}
	asked := filetype.LocalesIn(r.options.Intent)
	for i, locale := range locales {
		name := r.files[i].Path
		language, _, _ := strings.Cut(locale, "-")
		source, hasNone := fullest[path.Ext(name)]
		// Code with no English among it may not be messages at all.
		standsIn := hasNone && !filetype.IsExtracted(name) && (locale == source || filetype.ByPath(name).Kind.IsSource())
		isWanted := standsIn || asked[language] || asked[locale]
		if isWanted && view.IsWorthShowing(name, view.Translations, r.entries[i].Size) {
			wanted = append(wanted, i)
		}
	}
	return wanted
}
