// Package version names the running build.
package version

// Version is replaced by cmd/release, with -ldflags -X.
var Version = "0.1.0"
