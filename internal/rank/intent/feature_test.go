package intent

import "testing"

func TestARequestForAFeatureIsToldFromAQuestionAndAFault(t *testing.T) {
	for text, want := range map[string]bool{
		"let users hide favicons":                                 true,
		"feat(ui): per-playlist refresh delay":                    true,
		"Added a colour to tags":                                  true,
		"Cap the chart at fifty entries.":                         true,
		"Admins should be able to list who follows a group":       true,
		"I’d like a dark theme for the editor":                    true,
		"When a sync ends, push the totals to the screen":         true,
		"How do I add a column to invoices?":                      true,
		"Could you please add an export button":                   true,
		"where do we add the auth header":                         false,
		"when does the limiter allow a burst":                     false,
		"why should a pot be fired twice":                         false,
		"show me the retry loop":                                  false,
		"explain the retry loop":                                  false,
		"I need to know how sessions expire":                      false,
		"redirect auth header handling":                           false,
		"Saving a draft drops its tags":                           false,
		"the export fails, and should not":                        false,
		"rename send_mail to deliver":                             false,
		"atoms() should return leaves\nIt returns every subclass": false,
	} {
		if got := Parse(text).AsksFeature(); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}
