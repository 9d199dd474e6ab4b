package engine

import (
	"fmt"
	"strings"
	"testing"
)

// linkApp has one setting in every layer, each time spelt another way, among files that have nothing to do with it.
func linkApp() tree {
	fields := func(format string, from, to int) (text string) {
		for i := from; i < to; i++ {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	files := tree{
		"db/schema.rb": "ActiveRecord::Schema.define do\n  create_table \"users\" do |t|\n    t.string \"name\"\n" +
			"    t.boolean \"show_previews\", default: true\n  end\nend\n",
		"db/migrate/9_add_show_previews.rb": "add_column :users, :show_previews, :boolean\n",
		"db/migrate/10_index_links.rb":      "add_index :links, :url\n",
		"app/controllers/settings_controller.rb": "class SettingsController\n  def user_params\n" +
			"    params.require(:user).permit(:name, :show_previews)\n  end\nend\n",
		"app/views/settings/edit.html.erb": "<%= form_with model: @user do |f| %>\n  <%= f.check_box :show_previews %>\n<% end %>\n",
		"app/views/links/_link.html.erb": "<li>\n  <img src=\"<%= link.favicon_url %>\">\n" +
			"  <% if user.show_previews %><%= link.preview %><% end %>\n</li>\n",
		// This has no word of the request, and its sibling is in the middle of a long file.
		"web/types.ts": fields("export interface Row%d {\n  id: number\n}\n\n", 0, 60) +
			"export interface Prefs {\n  name: string\n  showPreviews: boolean\n}\n\n" +
			fields("export interface Row%d {\n  id: number\n}\n\n", 60, 120),
		"config/locales/en.yml": "en:\n  settings:\n    show_previews: Show previews\n",
		"config/locales/de.yml": "de:\n  settings:\n    show_previews: Vorschau\n",
		"spec/settings_spec.rb": "describe SettingsController do\n  it { put :update, params: {show_previews: false} }\nend\n",
	}
	for name := range strings.FieldsSeq("invoice shipping tax parcel depot courier refund ledger audit quota") {
		files["app/services/"+name+".rb"] = "class Job\n" + fields("  def "+name+"_step_%d(record)\n    record."+name+"\n  end\n\n", 0, 80) + "end\n"
	}
	return files
}

func TestAFeatureShowsItsSiblingInEveryLayer(t *testing.T) {
	r := build(t, linkApp().ranked(t), auto("let users hide favicons"))
	says(t, r.Text, `t.boolean "show_previews"`, "permit(:name, :show_previews)", "f.check_box", "link.favicon_url",
		"showPreviews: boolean", "show_previews: Show previews", "!Vorschau", "!record.tax", "!evidence is weak",
		"show_previews(2 of 8)", // the migration's line and the test's
		"the newest migration\ndb/migrate/10_index_links.rb", "tests to copy\nspec/settings_spec.rb")
}

func TestAFeatureIsAskedForInAnyLanguageWithItsKind(t *testing.T) {
	e, req := linkApp().ranked(t), auto("Nutzer sollen Symbole ausblenden können", "favicon", "show_previews")
	says(t, build(t, e, req).Text, "!Names traced")
	req.Kind = "feature"
	says(t, build(t, e, req).Text, "Names traced", "showPreviews: boolean")
}

func TestAFeatureThatTheTreeHardlyKnowsIsWeak(t *testing.T) {
	e := linkApp().ranked(t)
	says(t, build(t, e, auto("add quantum teleportation of hamsters to each record")).Text, "evidence is weak")
	says(t, build(t, e, auto("add quantum teleportation of hamsters")).Text, "no resident file holds\n- quantum", "!Names traced")
}

func TestHistoryAddsAFileThatSharesNoNameWithAFeature(t *testing.T) {
	files := linkApp()
	files["lib/wiring.rb"] = "ALL = [\n  1,\n]\n" + strings.Repeat("\nputs 1\n", 200)
	const intent = "let users hide favicons"
	if r := build(t, files.ranked(t), auto(intent)); r.Shown["lib/wiring.rb"] != nil {
		t.Fatalf("it is shown without history:\n%s", r.Text)
	}
	repo := newRepo(t, files)
	for i := range 6 {
		repo.edit(tree{"lib/wiring.rb": files["lib/wiring.rb"] + fmt.Sprintf("puts %d\n", i)})
		repo.git("commit", "-am", fmt.Sprintf("Let users hide thing %d", i))
	}
	e := open(t, Config{Roots: []string{repo.dir}})
	if r := build(t, e, auto(intent)); r.Shown["lib/wiring.rb"] == nil {
		t.Errorf("it is not shown:\n%s", r.Text)
	}
	repo.edit(tree{".residentignore": "lib/\n"})
	says(t, build(t, e, auto(intent)).Text, "!wiring", "!hide thing")
}

func TestAFeatureFillsABudgetAndKeepsWithinIt(t *testing.T) {
	e := linkApp().ranked(t)
	for _, budget := range []int{700, 2000, 5000} {
		r := build(t, e, BuildRequest{Intent: "add a step for each record", Budget: budget, Coverage: "evidence"})
		if r.Tokens < budget*3/4 {
			t.Errorf("%d tokens of %d", r.Tokens, budget)
		}
	}
}

func TestAProperNameInAnotherLanguageIsTakenForTheExemplar(t *testing.T) {
	files := linkApp()
	files["app/slack.rb"], files["docs/setup.md"] = "class Slack\nend\n", "Set slack_url first.\n"
	for _, intent := range []string{"Añade un notificador como el de Slack", "添加一个像Slack的通知器"} {
		req := auto(intent)
		req.Kind = "feature"
		says(t, build(t, files.ranked(t), req).Text, `Model: "Slack"`, "Set slack_url first.")
	}
}
