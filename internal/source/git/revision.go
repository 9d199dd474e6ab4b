package git

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"resident/internal/base/lazy"
)

// Each says what to do next, and none repeats the revision.
var (
	errRevision = errors.New("no branch, tag or commit has this name: " +
		"give HEAD, HEAD~2, main, origin/main, a tag or a commit id")
	errRange = errors.New("a range is not taken: " +
		"give its start alone, and the change runs from there to the working tree")
	errAmbiguous = errors.New("several objects have this id: give more of its digits")
	errNotCommit = errors.New("it does not name a commit")
	errNoCommits = errors.New("the current branch has no commits yet, so every file is new: leave the base out")
	errNoParent  = errors.New("the history does not go back that far")
	errShallow   = errors.New("this clone is shallow and does not reach it: " +
		"run git fetch --unshallow, or give a later commit")
	errNoMove     = errors.New("the reflog does not go back that far")
	errNoUpstream = errors.New("that branch has no upstream here: give a name such as origin/main")
	errSearch     = errors.New("a date, a search or a path is not taken: " +
		"give the id that git rev-parse prints for it")
	errUnrelated = errors.New("that branch shares no commit with HEAD: give a commit id to compare with it directly")
	errPartial   = errors.New("this partial clone lacks that commit's folders, and nothing is fetched from here: " +
		"run git diff against it once")
	errDamaged      = errors.New("the repository is damaged: run git fsck")
	errTooManyFiles = errors.New("that commit has too many files to compare")
)

// A Base is the commit that a change is measured from.
type Base struct {
	ID string
	// IsMergeBase is set where a branch was named, and has moved on since HEAD left it.
	IsMergeBase bool
	tree        id
}

// A revision is as in gitrevisions(7): a name, any marks such as @{1} and @{u}, then any steps such as ~2 and ^.
var (
	revision = lazy.Regexp(`^([^~^{}]*?)((?:@\{[^}]*\})*)((?:\^\{(?:commit|tag|object)?\}|[~^]\d{0,6})*)$`)
	mark     = lazy.Regexp(`@\{([^}]*)\}`)
	step     = lazy.Regexp(`\^\{\w*\}|([~^])(\d*)`)
	// someDigits ends what "git describe" prints, or stands alone.
	someDigits = lazy.Regexp(`(?:^|.-g)([0-9a-f]{4,64})$`)
	checkout   = lazy.Regexp(`^checkout: moving from (\S+) to `)
)

// Base finds a revision. For a branch, local or remote, it gives the merge base with HEAD.
func (d *Database) Base(ctx context.Context, rev string) (Base, error) {
	c, isBranch, err := d.resolve(ctx, rev)
	from := c
	if isBranch && err == nil {
		if from, _, err = d.named("HEAD"); err == nil {
			from, err = d.mergeBase(ctx, from, c)
		}
	}
	if err != nil {
		return Base{}, err
	}
	return Base{from.id.String(), from.id != c.id, from.tree}, nil
}

// Resolve returns the commit that git means by a revision.
func (d *Database) Resolve(ctx context.Context, rev string) (Base, error) {
	c, _, err := d.resolve(ctx, rev)
	if err != nil {
		return Base{}, err
	}
	return Base{ID: c.id.String(), tree: c.tree}, nil
}

func (d *Database) resolve(ctx context.Context, rev string) (c *commit, isBranch bool, err error) {
	parts := revision().FindStringSubmatch(rev)
	switch {
	case strings.Contains(rev, ".."):
		return nil, false, errRange
	case strings.Contains(rev, ":") || strings.Contains(rev, "^{/"):
		return nil, false, errSearch
	case parts == nil || parts[1]+parts[2] == "":
		return nil, false, errRevision
	}
	name := parts[1]
	if name == "@" {
		name = "HEAD"
	}
	for _, m := range mark().FindAllStringSubmatch(parts[2], -1) {
		if name, err = d.marked(name, m[1]); err != nil {
			return nil, false, err
		}
	}
	c, isBranch, err = d.named(name)
	for _, s := range step().FindAllStringSubmatch(parts[3], -1) {
		n, _ := strconv.Atoi(cmp.Or(s[2], "1")) // it has at most six digits
		if s[1] == "^" && n > 0 && err == nil {
			c, err = d.parent(c, n-1)
		}
		for ; s[1] == "~" && n > 0 && err == nil; n-- {
			c, err = d.parent(c, 0)
			err = cmp.Or(ctx.Err(), err)
		}
	}
	return c, isBranch, err
}

// marked returns the name or id that "name@{mark}" stands for. No name means the current branch.
func (d *Database) marked(name, mark string) (string, error) {
	n, err := strconv.Atoi(mark)
	full, _ := d.lookUp(cmp.Or(name, "HEAD"))
	branch, _ := d.refs.follow(full)
	switch mark = strings.ToLower(mark); {
	case full == "":
		return "", errRevision
	case mark == "u" || mark == "upstream" || mark == "push":
		return d.upstream(strings.TrimPrefix(branch, "refs/heads/"), mark == "push")
	case err != nil:
		return "", errSearch
	case n < 0:
		for _, m := range d.refs.moves("HEAD") {
			if from := checkout().FindStringSubmatch(m.message); from != nil {
				if n++; n == 0 {
					return from[1], nil
				}
			}
		}
		return "", errNoMove
	}
	moves := d.refs.moves(full)
	if name == "" || len(moves) == 0 {
		moves = d.refs.moves(branch)
	}
	switch {
	case n < len(moves):
		return moves[n].to.String(), nil
	case n == len(moves) && n > 0 && moves[n-1].from != "":
		return moves[n-1].from.String(), nil
	}
	return "", errNoMove
}

// upstream returns the ref that tracks what a branch pulls from, or pushes to.
func (d *Database) upstream(branch string, push bool) (string, error) {
	remote, theirs := d.config["branch."+branch+".remote"], d.config["branch."+branch+".merge"]
	if push && d.config["push.default"] != "upstream" {
		remote = cmp.Or(d.config["branch."+branch+".pushremote"], d.config["remote.pushdefault"], remote, "origin")
		theirs = "refs/heads/" + branch
	}
	if remote == "." {
		return theirs, nil
	}
	for refspec := range strings.FieldsSeq(d.config["remote."+remote+".fetch"]) {
		from, to, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		before, after, isPattern := strings.Cut(from, "*")
		middle, starts := strings.CutPrefix(theirs, before)
		if middle, ends := strings.CutSuffix(middle, after); starts && ends && (isPattern || middle == "") {
			return strings.Replace(to, "*", middle, 1), nil
		}
	}
	return "", errNoUpstream
}

// lookUp returns the full name and the id of a ref, trying git's prefixes in git's order.
func (d *Database) lookUp(name string) (string, id) {
	for _, rule := range []string{"*", "refs/*", "refs/tags/*", "refs/heads/*", "refs/remotes/*",
		"refs/remotes/*/HEAD"} {
		full := strings.Replace(rule, "*", name, 1)
		if _, target := d.refs.follow(full); target != "" {
			return full, target
		}
	}
	return "", ""
}

func (d *Database) named(name string) (c *commit, isBranch bool, err error) {
	digits := someDigits().FindStringSubmatch(strings.ToLower(name))
	// A full id is taken before a ref of that name, and a shorter one after.
	if full, target := d.lookUp(name); target != "" && (digits == nil || len(digits[1]) < 2*d.width) {
		c, err = d.commit(target)
		return c, strings.HasPrefix(full, "refs/heads/") || strings.HasPrefix(full, "refs/remotes/"), err
	}
	switch {
	case digits != nil:
		c, err = d.abbreviated(digits[1])
		return c, false, err
	case d.Head() == "":
		return nil, false, errNoCommits
	}
	return nil, false, errRevision
}

// abbreviated finds the one commit or tag whose id starts with some digits.
func (d *Database) abbreviated(digits string) (found *commit, failure error) {
	if failure = errRevision; len(d.shallow) > 0 {
		failure = errShallow
	}
	for _, name := range d.withPrefix(digits) {
		switch c, err := d.commit(name); {
		case err != nil:
			failure = err
		case found != nil && found.id != c.id:
			return nil, errAmbiguous
		default:
			found = c
		}
	}
	if found == nil {
		return nil, failure
	}
	return found, nil
}

func (d *Database) parent(c *commit, n int) (*commit, error) {
	switch {
	case n >= len(c.parents):
		return nil, errNoParent
	case d.shallow[c.id]:
		return nil, errShallow
	}
	return d.commit(c.parents[n])
}
