// Command release builds Resident for every platform, from Go and zig alone.
// It writes archives, npm tarballs, the MCP registry's manifest and checksums,
// and publishes nothing.
//
//	go run ./cmd/release --out dist [--target linux/amd64]
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/mod/semver"

	"resident/internal/base/version"
)

// A release is one run's settings, and what it has written.
type release struct {
	out, version string
	// owner is the account on GitHub and npm. Without one, no package can be published.
	owner   string
	targets []target
	// source is the module's folder.
	source string
	sums   map[string][sha256.Size]byte
}

func main() {
	r, err := parse(os.Args[1:])
	if errors.Is(err, pflag.ErrHelp) {
		return
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = r.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

var accountName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9-]*$`)

func parse(args []string) (*release, error) {
	r := &release{sums: map[string][sha256.Size]byte{}}
	var known []string
	for _, t := range targets {
		known = append(known, t.String())
	}
	flags := pflag.NewFlagSet("release", pflag.ContinueOnError)
	flags.StringVar(&r.out, "out", "", "the folder to write to")
	flags.StringVar(&r.version, "version", version.Version, "the version, or its tag")
	flags.StringVar(&r.owner, "owner", "", "your account on GitHub and npm; without it the npm packages are private")
	chosen := flags.StringSlice("target", known, "the platforms to build")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	r.version = strings.TrimPrefix(r.version, "v")
	switch {
	case r.out == "" || flags.NArg() > 0 || len(*chosen) == 0:
		return nil, errors.New("the form is: go run ./cmd/release --out DIR [--target linux/amd64]")
	case semver.Canonical("v"+r.version) != "v"+r.version:
		return nil, fmt.Errorf("%q is not a version such as 1.2.3 or 1.2.3-rc.1", r.version)
	case r.owner != "" && !accountName.MatchString(r.owner):
		return nil, fmt.Errorf("%q is not the name of an account", r.owner)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(*chosen))) {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no target %q: choose from %s", name, strings.Join(known, ", "))
		}
		r.targets = append(r.targets, targets[i])
	}
	return r, nil
}

func (r *release) run(ctx context.Context) error {
	tools, err := findToolchain(ctx)
	if err != nil {
		return err
	}
	r.source = tools.source
	if err := os.MkdirAll(r.out, 0o777); err != nil {
		return err
	}
	for _, t := range r.targets {
		fmt.Fprintln(os.Stderr, "Building", t)
		// The notices come first, since they fail in a second and a build takes minutes.
		notices, err := tools.notices(ctx, t)
		if err != nil {
			return err
		}
		program, err := tools.build(ctx, t, r.version)
		if err != nil {
			return fmt.Errorf("build for %s: %w", t, err)
		}
		if err := r.packTarget(t, program, notices); err != nil {
			return err
		}
	}
	return r.finish()
}

// packTarget writes one platform's archive and npm package.
func (r *release) packTarget(t target, program, notices []byte) error {
	licence, err := r.read("LICENSE")
	if err != nil {
		return err
	}
	manual, err := r.read("README.md", "docs/*")
	if err != nil {
		return err
	}
	files := []file{licence[0], {t.program(), program, executable}, {"THIRD_PARTY_NOTICES.txt", notices, plain}}
	folder := fmt.Sprintf("resident-%s-%s-%s", r.version, t.os, t.arch)
	pack, extension := tarball, ".tar.gz"
	if t.os == "windows" {
		pack, extension = zipFile, ".zip"
	}
	archive, err := pack(folder, slices.Concat(files, manual))
	if err != nil {
		return err
	}
	if err := r.write(folder+extension, archive); err != nil {
		return err
	}
	return r.writePackage(r.platformPackage(t), files)
}

// finish writes what the platforms share.
func (r *release) finish() error {
	files, err := r.read("LICENSE", "README.md")
	if err != nil {
		return err
	}
	if err := r.writePackage(r.launcherPackage(), append(files, file{launcherName, launcher, executable})); err != nil {
		return err
	}
	if err := r.write("server.json", r.registryManifest()); err != nil {
		return err
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(r.sums)) {
		sums = fmt.Appendf(sums, "%x  %s\n", r.sums[name], name)
	}
	return r.write("SHA256SUMS", sums)
}

// write saves one file of the release, and prints its path.
func (r *release) write(name string, data []byte) error {
	r.sums[name] = sha256.Sum256(data)
	path := filepath.Join(r.out, name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}
