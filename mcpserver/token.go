package mcpserver

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"resident/internal/base/lazy"
)

// ErrNeedsToken is Serve's error for a listener that others can reach.
var ErrNeedsToken = errors.New("listening beyond loopback needs a bearer token: set RESIDENT_TOKEN")

// token returns what clients must send, which is "" only if the user chose so.
func (s *Server) token(loopback bool) (string, error) {
	switch {
	case s.options.Token != "":
		return s.options.Token, nil
	case !loopback:
		return "", ErrNeedsToken
	case s.options.NoToken:
		return "", nil
	}
	dir, err := os.UserConfigDir()
	path, token := filepath.Join(dir, "resident", "token"), ""
	if err == nil {
		token, err = keptToken(path)
	}
	if err != nil {
		return "", fmt.Errorf("cannot keep a bearer token: %w. Or set RESIDENT_TOKEN", err)
	}
	s.log.Info().Str("token_file", path).
		Msg("give each client the header Authorization: Bearer TOKEN, where TOKEN is the text of this file")
	return token, nil
}

var bearerToken = lazy.Regexp(`^[!-~]+$`)

// keptToken returns the token in a file, which it makes if there is none.
func keptToken(path string) (string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = createToken(path)
	} else if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 { // Windows has access lists
		err = fmt.Errorf("other users may read %s: delete it to get a new token", path)
	}
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what fails is no token
	token := strings.TrimSpace(string(data))
	if err == nil && !bearerToken().MatchString(token) {
		err = fmt.Errorf("%s is not one word of ASCII: delete it to get a new token", path)
	}
	return token, err
}

// createToken links a whole file into place, so that servers which start together get the same token.
func createToken(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "token") // which only its owner can read
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // as private as the token's own file
	_, err = fmt.Fprintln(file, rand.Text())
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := os.Link(file.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
