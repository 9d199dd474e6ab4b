package engine

import (
	"context"
	"errors"

	"resident/internal/format"
)

// The three calls run under [snapshot.Cache.Run]. Each returns a document that
// points into no file's text, so that it outlasts any damage to the cache on disk.

// Build makes a residency, or refuses.
func (e *Engine) Build(ctx context.Context, req BuildRequest) (r *Residency, err error) {
	call := func(ctx context.Context, progress Progress) (err error) {
		req := req
		req.Progress = progress
		r, err = e.build(ctx, req)
		return err
	}
	read := func(ctx context.Context) error {
		req := req
		req.Progress = nil
		_, err := e.Read(ctx, req)
		return err
	}
	err = e.patiently(ctx, req.Path, req.Progress, call, read)
	return r, err
}

// Page reads the files that the refs name, and no others. It is an error if no ref can be read.
func (e *Engine) Page(ctx context.Context, req PageRequest) (pages *Pages, err error) {
	err = e.run(func() error {
		if pages, err = e.pages(ctx, req); err == nil {
			pages.Document.Detach()
		}
		return err
	})
	return pages, err
}

// Atoms searches every text file under a folder, skipped ones too. It never calls a model.
func (e *Engine) Atoms(ctx context.Context, req AtomsRequest) (d *format.Document, err error) {
	call := func(ctx context.Context, progress Progress) (err error) {
		req := req
		req.Progress = progress
		if d, err = e.atoms(ctx, req); err == nil {
			d.Detach()
		}
		return err
	}
	read := func(ctx context.Context) error {
		req := req
		req.Progress = nil
		_, err := e.atoms(ctx, req)
		return err
	}
	err = e.patiently(ctx, req.Path, req.Progress, call, read)
	return d, err
}

func (e *Engine) run(call func() error) error {
	return e.cache.Run(func() error {
		err := call()
		if failure, ok := errors.AsType[*Error](err); ok {
			failure.Document.Detach()
		}
		return err
	})
}
