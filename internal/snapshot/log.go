package snapshot

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"slices"
	"strings"
	"sync"

	"resident/internal/base/flat"
	"resident/internal/base/store"
	"resident/internal/source/git"
	"resident/internal/source/walk"
)

// A lastLog is the newest log of one folder of one repository, from which the next is mostly made.
type lastLog struct {
	mu  sync.Mutex
	log []git.Logged
}

// Log returns the newest commits of the repository that the snapshot's folder
// is in, or none. It reads only those that no earlier call has read.
func (s scope) Log(ctx context.Context) (walk.Head, []git.Logged) {
	if s.head == nil {
		return walk.Head{}, nil
	}
	head, err := s.head(s.folder)
	if err != nil {
		return walk.Head{}, nil
	}
	database, below := head.Open(), strings.Join(head.Below, "/")
	defer database.Close()
	if head.ID == "" {
		head.ID = database.Head()
	}
	slot, _ := s.cache.logs.LoadOrStore([2]string{head.GitDir, below}, new(lastLog))
	last := slot.(*lastLog)
	last.mu.Lock()
	defer last.mu.Unlock()
	stored := storedLogs{s.cache.disk.Load(), slices.Concat(s.cache.build[:], []byte(below))}
	log, isNew := database.Log(ctx, head.ID, head.Below, last.log, stored.get)
	if ctx.Err() != nil {
		return head, nil
	}
	if last.log = log; isNew {
		stored.put(head.ID, log)
	}
	return head, log
}

// storedLogs keeps logs on disk by their newest commit. A subject may tell of a file that the tree
// hides, so each log is encrypted with that commit's id, which takes the repository to know.
type storedLogs struct {
	disk   *store.Store // or nil
	prefix []byte
}

func (s storedLogs) cipher(commit string) cipher.AEAD {
	key := keyOf(s.prefix, []byte("\x00secret "+commit))
	block, _ := aes.NewCipher(key[:]) // the key has a size that AES takes
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

func (s storedLogs) key(commit string) store.Key { return keyOf(s.prefix, []byte("\x00log "+commit)) }

func (s storedLogs) get(commit string) []git.Logged {
	if s.disk == nil {
		return nil
	}
	if record, ok := s.disk.Get(store.Seldom, s.key(commit)); ok {
		if data, err := s.cipher(commit).Open(nil, nil, record.Data, nil); err == nil {
			return *flat.Decode[[]git.Logged](data)
		}
	}
	return nil
}

func (s storedLogs) put(commit string, log []git.Logged) {
	if s.disk != nil {
		s.disk.Put(store.Seldom, s.key(commit), s.cipher(commit).Seal(nil, nil, flat.Append(nil, &log), nil))
	}
}
