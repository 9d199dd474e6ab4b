package verdicttest

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

// A Reply answers a request in the request's own protocol. To choose by request,
// write one that calls others.
type Reply func(w http.ResponseWriter, r Request)

type object = map[string]any

// Say replies with text as it stands: a chat message's content, or the hosted
// endpoint's compressed field.
func Say(text string) Reply {
	return func(w http.ResponseWriter, r Request) {
		if r.Chat {
			send(w, http.StatusOK, completion(text, "stop"))
		} else {
			send(w, http.StatusOK, object{"compressed": text, "gpu_available": true})
		}
	}
}

// Keep keeps the content, with body as its compressed form.
func Keep(body string) Reply {
	return func(w http.ResponseWriter, r Request) {
		if r.Chat {
			Say(openTag(r)+"\n"+body+"\n[/SEG]")(w, r)
		} else {
			Say(body)(w, r)
		}
	}
}

// Shorten keeps the first quarter of the content's lines.
func Shorten(w http.ResponseWriter, r Request) {
	lines := strings.Split(r.Content, "\n")
	Keep(strings.Join(lines[:len(lines)/4+1], "\n"))(w, r)
}

// Drop judges the content irrelevant.
func Drop(w http.ResponseWriter, r Request) {
	if r.Chat {
		Say(openTag(r)+"[/SEG]")(w, r)
	} else {
		Say("(irrelevant to the current task)")(w, r)
	}
}

// Echo keeps the content and makes it no shorter.
func Echo(w http.ResponseWriter, r Request) { Keep(r.Content)(w, r) }

// Invent keeps the content, with a name that is not in it.
func Invent(w http.ResponseWriter, r Request) { Keep("conjured_from_thin_air(ErrNeverWritten)")(w, r) }

// Blank replies with nothing.
func Blank(w http.ResponseWriter, r Request) { Say("")(w, r) }

// CutOff stops halfway through the content.
func CutOff(w http.ResponseWriter, r Request) {
	text := openTag(r) + "\n" + r.Content[:len(r.Content)/2]
	if r.Chat {
		send(w, http.StatusOK, completion(text, "length"))
	} else {
		Say(text)(w, r)
	}
}

// BackendDown is a server without its model: the hosted endpoint passes the
// content through, and a chat server fails.
func BackendDown(w http.ResponseWriter, r Request) {
	if r.Chat {
		Status(http.StatusBadGateway)(w, r)
	} else {
		send(w, http.StatusOK, object{"compressed": r.Content, "gpu_available": false, "message": "GPU offline"})
	}
}

// Overflow rejects the request as larger than the window.
func Overflow(w http.ResponseWriter, r Request) {
	if !r.Chat {
		Status(http.StatusRequestEntityTooLarge)(w, r)
		return
	}
	send(w, http.StatusBadRequest, object{"error": object{"code": 400, "type": "exceed_context_size_error"}})
}

// Status fails with an HTTP status. As real services do, it quotes the key and
// the content.
func Status(code int) Reply {
	return func(w http.ResponseWriter, r Request) {
		send(w, code, object{"error": object{"message": "failed for the key " + r.Key}, "compressed": r.Content})
	}
}

// Raw replies with exactly this status and body.
func Raw(code int, body string) Reply {
	return func(w http.ResponseWriter, _ Request) {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

// Tear closes the connection partway through a successful response.
func Tear(w http.ResponseWriter, r Request) {
	w.Header().Set("Content-Length", "1000")
	Raw(http.StatusOK, `{"gpu_available": true, "compressed": "`)(w, r)
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

// Hang says nothing until the client leaves.
func Hang(_ http.ResponseWriter, r Request) { <-r.Gone }

func openTag(r Request) string {
	return "[SEG id=s1 kind=" + r.Kind + " level=L1]"
}

func completion(content, finishReason string) object {
	message := object{"role": "assistant", "content": content}
	return object{"choices": []object{{"index": 0, "message": message, "finish_reason": finishReason}}}
}

func send(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have left
}
