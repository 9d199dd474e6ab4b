package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// A file is one member of an archive.
type file struct {
	name string
	data []byte
	mode fs.FileMode
}

const plain, executable fs.FileMode = 0o644, 0o755

// stamp is every member's time, so that the same source gives the same archive.
var stamp = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// read returns the module's files that match some globs.
func (r *release) read(globs ...string) ([]file, error) {
	source := os.DirFS(r.source)
	var files []file
	for _, glob := range globs {
		names, _ := fs.Glob(source, glob) // only a bad pattern is an error
		if names == nil {
			return nil, fmt.Errorf("%s has no %s", r.source, glob)
		}
		for _, name := range names {
			data, err := fs.ReadFile(source, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, data, plain})
		}
	}
	return files, nil
}

func tarball(folder string, files []file) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		name := folder + "/" + f.name
		header := &tar.Header{Name: name, Size: int64(len(f.data)), Mode: int64(f.mode), ModTime: stamp}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func zipFile(folder string, files []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(f.mode)
		member, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := member.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
