package git

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v6/plumbing"
	"github.com/go-git/go-git/v6/plumbing/object"
)

// Each says what to do next, and none repeats the revision.
var (
	errRevision     = errors.New("no branch, tag or commit has this name: give HEAD, HEAD~2, main, origin/main, a tag or a commit id")
	errRange        = errors.New("a range is not taken: give its start alone, and the change runs from there to the working tree")
	errAmbiguous    = errors.New("several objects have this id: give more of its digits")
	errNotCommit    = errors.New("it does not name a commit")
	errNoCommits    = errors.New("the current branch has no commits yet, so every file is new: leave the base out")
	errNoParent     = errors.New("the history does not go back that far")
	errShallow      = errors.New("this clone is shallow and does not reach it: run git fetch --unshallow, or give a later commit")
	errUnrelated    = errors.New("that branch shares no commit with HEAD: give a commit id to compare with it directly")
	errPartial      = errors.New("this partial clone lacks that commit's folders, and nothing is fetched from here: run git diff against it once")
	errDamaged      = errors.New("the repository is damaged: run git fsck")
	errTooManyFiles = errors.New("that commit has too many files to compare")
)

// A Base is the commit that a change is measured from.
type Base struct {
	ID string
	// IsMergeBase is set where a branch was named, and has moved on since HEAD left it.
	IsMergeBase bool
	tree        plumbing.Hash
}

var (
	revision = regexp.MustCompile(`^([^~^]+)((?:[~^]\d{0,6})*)$`)
	step     = regexp.MustCompile(`([~^])(\d*)`)
	hexID    = regexp.MustCompile(`^[0-9a-f]{4,64}$`)
)

// Base finds a revision: a ref or an id, then any steps such as ~2 and ^. For a
// branch, local or remote, it gives the merge base with HEAD.
func (o *Objects) Base(ctx context.Context, rev string) (Base, error) {
	parts := revision.FindStringSubmatch(rev)
	switch {
	case strings.Contains(rev, ".."):
		return Base{}, errRange
	case parts == nil:
		return Base{}, errRevision
	}
	c, isBranch, err := o.named(parts[1])
	for _, s := range step.FindAllStringSubmatch(parts[2], -1) {
		n, _ := strconv.Atoi(cmp.Or(s[2], "1")) // it has at most six digits
		if s[1] == "^" && n > 0 && err == nil {
			c, err = o.parent(c, n-1)
		}
		for ; s[1] == "~" && n > 0 && err == nil; n-- {
			c, err = o.parent(c, 0)
			err = cmp.Or(ctx.Err(), err)
		}
	}
	if err != nil {
		return Base{}, err
	}
	from := c
	if isBranch {
		head, _, err := o.named("HEAD")
		if err == nil {
			from, err = o.mergeBase(ctx, head, c)
		}
		if err != nil {
			return Base{}, err
		}
	}
	return Base{from.Hash.String(), from.Hash != c.Hash, from.TreeHash}, nil
}

// named looks for a name in the order of gitrevisions(7).
func (o *Objects) named(name string) (c *object.Commit, isBranch bool, err error) {
	if name == "@" {
		name = "HEAD"
	}
	if plumbing.IsHash(name) {
		c, err = o.abbreviated(strings.ToLower(name))
		return c, false, err
	}
	if o.reftable {
		return nil, false, ErrReftable
	}
	for _, rule := range plumbing.RefRevParseRules {
		full := plumbing.ReferenceName(strings.Replace(rule, "%s", name, 1))
		if id, ok := o.follow(full); ok {
			c, err = o.commit(id)
			return c, full.IsBranch() || full.IsRemote(), err
		}
	}
	if _, born := o.follow(plumbing.HEAD); !born && !hexID.MatchString(name) {
		return nil, false, errNoCommits
	}
	c, err = o.abbreviated(strings.ToLower(name))
	return c, false, err
}

// follow resolves a ref, through as many symbolic ones as git allows.
func (o *Objects) follow(name plumbing.ReferenceName) (plumbing.Hash, bool) {
	const links = 5
	for range links {
		ref, err := o.refs.Ref(name)
		if err != nil {
			break
		}
		if ref.Type() == plumbing.HashReference {
			return ref.Hash(), !ref.Hash().IsZero()
		}
		name = ref.Target()
	}
	return plumbing.ZeroHash, false
}

// abbreviated finds the one commit or tag whose id starts with some digits.
func (o *Objects) abbreviated(digits string) (*object.Commit, error) {
	if !hexID.MatchString(digits) {
		return nil, errRevision
	}
	prefix, _ := hex.DecodeString(digits[:len(digits)&^1]) // they are hexadecimal
	var found *object.Commit
	failure := errRevision
	if o.shallow {
		failure = errShallow
	}
	for _, store := range o.stores {
		ids, _ := store.HashesWithPrefix(prefix) // an unreadable store has none
		for _, id := range ids {
			if !strings.HasPrefix(id.String(), digits) {
				continue
			}
			switch c, err := o.commit(id); {
			case err != nil:
				failure = err
			case found != nil && found.Hash != c.Hash:
				return nil, errAmbiguous
			default:
				found = c
			}
		}
	}
	if found == nil {
		return nil, failure
	}
	return found, nil
}

// commit reads a commit, or the one that a tag leads to.
func (o *Objects) commit(id plumbing.Hash) (*object.Commit, error) {
	const tags = 10 // a tag of a tag is rare already
	for range tags {
		obj, err := o.decode(id)
		switch {
		case errors.Is(err, ErrMissing) && o.shallow:
			return nil, errShallow
		case err != nil:
			return nil, errDamaged
		}
		switch obj := obj.(type) {
		case *object.Commit:
			return obj, nil
		case *object.Tag:
			id = obj.Target
		default:
			return nil, errNotCommit
		}
	}
	return nil, errNotCommit
}

func (o *Objects) parent(c *object.Commit, n int) (*object.Commit, error) {
	if n >= len(c.ParentHashes) {
		return nil, errNoParent
	}
	return o.commit(c.ParentHashes[n])
}

// mergeBase returns the newest common ancestor that no other one descends from.
// It marks commits from both sides, newest first, and stops where they meet.
// go-git's own reads the whole history, and fails in a shallow clone.
func (o *Objects) mergeBase(ctx context.Context, a, b *object.Commit) (*object.Commit, error) {
	const fromA, fromB, superseded = 1, 2, 4
	older := func(a, b *object.Commit) int { return a.Committer.When.Compare(b.Committer.When) }
	marks := map[plumbing.Hash]int{}
	var queue, common []*object.Commit // the queue has its newest last
	mark := func(c *object.Commit, with int) {
		marks[c.Hash] |= with
		at, _ := slices.BinarySearchFunc(queue, c, older)
		queue = slices.Insert(queue, at, c)
	}
	// A superseded commit matters while it may still lead to a common one, as it can within one second.
	matters := func(c *object.Commit) bool {
		return marks[c.Hash]&superseded == 0 || len(common) > 1 && older(c, slices.MinFunc(common, older)) >= 0
	}
	mark(a, fromA)
	mark(b, fromB)
	failure := errUnrelated
	for ctx.Err() == nil && slices.ContainsFunc(queue, matters) {
		c := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		with := marks[c.Hash]
		if with == fromA|fromB {
			with, common = with|superseded, append(common, c)
		}
		for _, id := range c.ParentHashes {
			if marks[id]&with == with {
				continue
			}
			if parent, err := o.commit(id); err == nil {
				mark(parent, with)
			} else {
				failure = err
			}
		}
	}
	i := slices.IndexFunc(common, func(c *object.Commit) bool { return marks[c.Hash]&superseded == 0 })
	if i < 0 || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), failure)
	}
	return common[i], nil
}
