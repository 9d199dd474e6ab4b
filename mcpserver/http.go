package mcpserver

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/rs/zerolog"
)

// There is no limit on writing: a build may take minutes, and SSE never ends.
type timeouts struct {
	// request is the time to send one, body and all. It does not bound the call.
	request time.Duration
	// connection and session are how long each may stay idle.
	connection, session time.Duration
	// shutdown is how long calls over HTTP get to finish.
	shutdown time.Duration
	// lastCalls is the same once standard input has ended. Clients that close it
	// wait two seconds or more before they send a signal.
	lastCalls time.Duration
}

var defaultTimeouts = timeouts{
	request: 30 * time.Second, connection: 2 * time.Minute, session: 30 * time.Minute,
	shutdown: 5 * time.Second, lastCalls: 1500 * time.Millisecond,
}

// Serve answers on l until ctx is done: streamable HTTP at /mcp, SSE at /sse,
// and a health check at /healthz. It closes l.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	loopback := isLoopback(l.Addr().String())
	token, err := s.token(loopback)
	if err != nil {
		return errors.Join(err, l.Close())
	}
	s.warm()
	streamable, sse := s.streamable(), s.sse()
	streams, endStreams := context.WithCancel(context.WithoutCancel(ctx))
	defer endStreams()
	mux := http.NewServeMux()
	mux.Handle("/mcp", s.guard(streams, loopback, token, acceptCancellations(&sessions{next: streamable})))
	mux.Handle("/sse", s.guard(streams, loopback, token, sse))
	mux.Handle("/message", s.guard(streams, loopback, token, sse))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		if !s.allowsOrigin(r) {
			http.Error(w, foreignOrigin, http.StatusForbidden)
			return
		}
		_, _ = io.WriteString(w, "ok\n") // a prober that left needs no answer
	})
	srv := &http.Server{Handler: mux, ReadTimeout: s.timeouts.request, IdleTimeout: s.timeouts.connection, ErrorLog: log.New(s.log, "", 0)}
	closeUnusedOnShutdown(srv)
	s.log.Info().Str("address", l.Addr().String()).Bool("token", token != "").Msg("listening")

	served := make(chan error, 1)
	go func() { served <- srv.Serve(l) }()
	select {
	case err = <-served:
	case <-ctx.Done():
	}
	s.log.Info().Msg("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timeouts.shutdown)
	defer cancel()
	endStreams()
	streamable.CloseSessions(grace) // a subscription is a call that never finishes
	if srv.Shutdown(grace) != nil {
		err = errors.Join(err, srv.Close())
	}
	return errors.Join(err, streamable.Shutdown(context.WithoutCancel(ctx)))
}

// closeUnusedOnShutdown spares a shutdown the five seconds that net/http gives a
// connection with no request yet. Clients open such spares all the time.
func closeUnusedOnShutdown(srv *http.Server) {
	var unused sync.Map
	srv.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateNew {
			unused.Store(conn, nil)
		} else {
			unused.Delete(conn)
		}
	}
	srv.RegisterOnShutdown(func() {
		for conn := range unused.Range {
			_ = conn.(net.Conn).Close() // it carries nothing
		}
	})
}

const foreignOrigin = "Forbidden: this Origin is not allowed. Start the server with --allowed-host to allow it."

// guard keeps out web pages, which can reach loopback from the user's browser,
// and anyone without the token. It ends event streams with streams.
func (s *Server) guard(streams context.Context, loopback bool, token string, next http.Handler) http.Handler {
	wanted := sha256.Sum256([]byte(token)) // hashed, so that its length does not leak either
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, credentials, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		sent := sha256.Sum256([]byte(credentials))
		hasToken := strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(sent[:], wanted[:]) == 1
		switch {
		case !s.allowsOrigin(r):
			http.Error(w, foreignOrigin, http.StatusForbidden)
		// Beyond loopback the token defeats DNS rebinding, and a balancer may use any name.
		case (loopback || len(s.options.AllowedHosts) > 0) && !s.allowsHost(r.Host):
			http.Error(w, "Forbidden: this Host is not allowed. Start the server with --allowed-host to allow it.", http.StatusForbidden)
		case token != "" && !hasToken:
			w.Header().Set("WWW-Authenticate", `Bearer realm="resident"`)
			http.Error(w, "Unauthorized: send the server's bearer token: RESIDENT_TOKEN, or the file that its log names.",
				http.StatusUnauthorized)
		case r.ContentLength > maxRequestBytes:
			http.Error(w, fmt.Sprintf("The request is over the limit of %d bytes. Send a shorter one.", maxRequestBytes), http.StatusRequestEntityTooLarge)
		case r.Method == http.MethodGet:
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(streams, cancel)()
			next.ServeHTTP(w, r.WithContext(ctx))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) allowsOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	u, err := url.Parse(origin)
	return origin == "" || err == nil && s.allowsHost(u.Host)
}

func (s *Server) allowsHost(authority string) bool {
	return isLoopback(authority) || slices.ContainsFunc(s.options.AllowedHosts, func(allowed string) bool {
		return strings.EqualFold(allowed, authority) || strings.EqualFold(allowed, hostname(authority))
	})
}

func hostname(authority string) string { return (&url.URL{Host: authority}).Hostname() }

func isLoopback(authority string) bool {
	host := hostname(authority)
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// Proxies commonly drop a stream after a silent minute.
const heartbeat = 25 * time.Second

// streamable leaves the check of Host to guard, as sse does.
func (s *Server) streamable() *server.StreamableHTTPServer {
	return server.NewStreamableHTTPServer(s.mcp,
		server.WithSessionIdleTTL(s.timeouts.session),
		server.WithMaxRequestBodyBytes(maxRequestBytes),
		server.WithDisableLocalhostProtection(true),
		// The server has nothing to say outside a call, so it keeps no stream for that.
		server.WithDisableStreaming(true),
		server.WithStreamableHTTPLogger(slog.New(zerolog.NewSlogHandler(s.log.Level(zerolog.WarnLevel)))),
		server.WithHTTPContextFunc(func(ctx context.Context, r *http.Request) context.Context {
			// Without a session mcp-go takes a cancellation to mean any client's
			// request of that number. Such a client cancels by disconnecting.
			sessionless := server.ClientSessionFromContext(ctx).SessionID() == ""
			return withCaller(ctx, caller{
				waiting:  r.Context(),
				overrule: func() bool { return sessionless },
				notify: func(ctx context.Context, n mcp.JSONRPCNotification) error {
					return s.mcp.SendNotificationToClient(ctx, n.Method, n.Params.AdditionalFields)
				},
			})
		}))
}

// acceptCancellations answers a sessionless client that says it has cancelled,
// besides disconnecting. The official Go client does, without the _meta that
// mcp-go demands, and takes the 400 for the end of the connection.
func acceptCancellations(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(mcp.HeaderMethod) == string(mcp.MethodNotificationCancelled) && r.Header.Get(server.HeaderKeySessionID) == "" {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) sse() (sse *server.SSEServer) {
	var streams sync.Map // session → the context of its stream
	return server.NewSSEServer(s.mcp,
		server.WithKeepAliveInterval(heartbeat),
		server.WithSSEMaxRequestBodyBytes(maxRequestBytes),
		server.WithSSEDisableLocalhostProtection(true),
		// Unless an origin is named, mcp-go tells every page that it may read the stream.
		server.WithSSECORS(server.WithCORSAllowedOrigins("https://no-page.invalid")),
		server.WithSessionIDGenerator(func(stream context.Context, _ *http.Request) (string, error) {
			id := rand.Text()
			streams.Store(id, stream)
			context.AfterFunc(stream, func() { streams.Delete(id) })
			return id, nil
		}),
		// mcp-go would let a call run on after its stream has closed.
		server.WithSSEContextFunc(func(ctx context.Context, r *http.Request) context.Context {
			id := r.URL.Query().Get("sessionId")
			waiting := r.Context() // ends at once, as befits a stream that has just gone
			if stream, ok := streams.Load(id); ok {
				waiting = stream.(context.Context)
			}
			return withCaller(ctx, caller{
				waiting:  waiting,
				overrule: func() bool { return false },
				notify:   func(_ context.Context, n mcp.JSONRPCNotification) error { return sse.SendEventToSession(id, n) },
			})
		}))
}
