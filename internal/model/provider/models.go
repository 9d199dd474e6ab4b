package provider

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// modelsShown is how many of a server's models a message lists.
const modelsShown = 8

// findModel looks for the client's model in a reply from the models endpoint,
// which is one model or a list.
func (c *Client) findModel(body []byte) error {
	var reply struct {
		ID     string `json:"id"`
		Object string `json:"object"`
		Data   []struct {
			ID string `json:"id"`
		} `json:"data"`
	}
	if json.Unmarshal(body, &reply) != nil || (reply.ID == "" && reply.Object == "" && reply.Data == nil) {
		return fmt.Errorf("%s does not answer like the %s API; check %s", c.address(), c.name, c.service.urlVar)
	}
	if reply.ID != "" {
		return nil
	}
	var names []string
	for _, m := range reply.Data {
		if m.ID == c.model || m.ID == c.model+":latest" { // Ollama tags every name
			return nil
		}
		names = append(names, m.ID)
	}
	slices.Sort(names)
	if len(names) > modelsShown {
		names = append(names[:modelsShown], "…")
	}
	return fmt.Errorf("%s does not list the model %q; choose one with --model (it has [%s])",
		c.address(), c.model, c.quote(strings.Join(names, ", ")))
}
