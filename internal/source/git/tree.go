package git

import (
	"context"
	"strconv"
	"strings"
)

// A TreeItem is a line of "git ls-tree".
type TreeItem struct {
	ID                 string
	Size               int64 // negative if the clone lacks the object
	Submodule, Symlink bool
}

// Tree returns the commit's files by path. It asks for sizes apart, since
// "ls-tree --long" may stop at a missing blob.
func (c *Clone) Tree(ctx context.Context) (map[string]TreeItem, error) {
	tree, err := output(c.command(ctx, "ls-tree", "-r", "-z", c.commit))
	if err != nil {
		return nil, err
	}
	items := map[string]TreeItem{}
	var ids strings.Builder
	for line := range strings.SplitSeq(tree, "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) == 3 { // mode, type, id
			mode, _ := strconv.ParseUint(fields[0], 8, 32)
			items[name] = TreeItem{ID: fields[2], Submodule: mode&typeMask == moduleType, Symlink: mode&typeMask == linkType}
			ids.WriteString(fields[2] + "\n")
		}
	}

	check := c.command(ctx, "cat-file", "--batch-check", "--buffer")
	check.Stdin = strings.NewReader(ids.String())
	headers, err := output(check)
	if err != nil {
		return nil, err
	}
	sizes := make(map[string]int64, len(items))
	for header := range strings.Lines(headers) {
		id, size := parseHeader(header)
		sizes[id] = size
	}
	for name, item := range items {
		item.Size = sizes[item.ID]
		items[name] = item
	}
	return items, nil
}
