//go:build !amd64 || amd64.v3

package gate

// Here the compiler may fuse a multiply with an add. That changes the last bits
// of a score, and so now and then the order of a near tie.
func init() { exactFloats = false }
