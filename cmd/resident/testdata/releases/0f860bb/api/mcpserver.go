package mcpserver

import "context"
import "io"
import "net"
import "resident/judge"

var ErrNeedsToken error

func New(o Options) (*Server, error)

type Options struct {
	Roots        []string
	Budget       int
	Coverage     string
	Include      []string
	Exclude      []string
	Judge        judge.Judge
	Guard        bool
	Unmasked     bool
	PartBytes    int
	Token        string
	AllowedHosts []string
	Log          io.Writer
}
type Server struct {
	_ [0]func()
}

func (*Server) Serve(ctx context.Context, l net.Listener) error
func (*Server) Close() error
func (*Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error
