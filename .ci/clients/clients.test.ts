// What each real client sends its model once setup has run. This shows nothing of what a real model would choose.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";

import type { Turn } from "./model.ts";
import { claude, User, type Client } from "./user.ts";

const redirect = `def strip_authorization(headers, hops):
    """Drop the Authorization header when a redirect leaves the origin."""
    if 0 < hops and hops > 1:
        headers.pop("Authorization", None)
    return headers
`;
const session = `from redirect import strip_authorization


def follow(request):
    return strip_authorization(request.headers, request.hops)
`;
// Just under the smallest client's limit on a result.
const rows: string = Array.from({ length: 1000 }, (_, i): string => `row ${i} of a long table of notes\n`).join("");
const question = "why does strip_authorization drop the header on a redirect?";

// From the end of the instructions, and from the middle of a tool's definition.
const instructions = "Read a lead or tombstone before relying on it.";
const definition = "file:10-40";

async function setUp(t: TestContext, client: Client, ...flags: string[]): Promise<User> {
  const user = new User(t);
  user.write("redirect.py", redirect);
  user.write("session.py", session);
  user.write("notes.txt", rows);
  await user.run("git", ["init"]);
  await user.run("git", ["add", "."]);
  await user.run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Start"]);
  await user.resident("setup", client, ...flags);
  return user;
}

function call(client: Client, tool: string, input: object): Turn {
  if (client !== "codex") return { tool: client === "gemini" ? `mcp_resident_${tool}` : `mcp__resident__${tool}`, input };
  return { tool: "exec", input: `text((await tools.mcp__resident__${tool}(${JSON.stringify(input)})).content[0].text)` };
}

function has(sent: string, ...texts: string[]): void {
  for (const text of texts) assert.ok(sent.includes(text), `${text.slice(0, 80)} is not in: …${sent.slice(-3000)}`);
}

function lacks(sent: string, text: string): void {
  assert.ok(!sent.includes(text), `${text.slice(0, 80)} was sent`);
}

for (const client of ["claude-code", "codex", "gemini"] as const) {
  test(`${client} sends the definitions, the instructions and a whole result`, async (t: TestContext): Promise<void> => {
    const user = await setUp(t, client);
    const sent = await user.ask(client, "hello", [call(client, "page_original", { refs: ["notes.txt"] })]);
    has(sent[0], instructions, definition, "residency_build", "list_atoms");
    has(sent[1], rows);
  });
}

for (const client of ["claude-code", "gemini"] as const) {
  test(`${client} runs no tool after --no-approve`, async (t: TestContext): Promise<void> => {
    const user = await setUp(t, client, "--no-approve");
    const sent = await user.ask(client, "hello", [call(client, "page_original", { refs: ["notes.txt"] })]);
    lacks(sent[1], "row 999 of");
  });
}

test("claude-code tells a subagent the instructions, and how to reach its worktree", async (t: TestContext): Promise<void> => {
  const user = await setUp(t, "claude-code");
  const task = { description: "Look", prompt: "Look around.", subagent_type: "general-purpose", isolation: "worktree" };
  let path = "";
  const sent = await user.ask("claude-code", "hello", [
    { tool: "Agent", input: task },
    (sent: string): Turn => {
      path = /every Resident call `path`: "(.+?)"/.exec(sent)?.[1] ?? "untold";
      user.write(`${path}/fresh.py`, "fresh_name = 41 + 1\n");
      return call("claude-code", "list_atoms", { query: "fresh_name" });
    },
    (): Turn => call("claude-code", "list_atoms", { query: "fresh_name", path }),
  ]);
  has(sent[1], "Look around.", instructions, definition);
  has(sent[2], `If you work in the worktree "${path}"`);
  has(sent[3], "fresh_name = 41 + 1");
});

test("claude-code installs the plugin", async (t: TestContext): Promise<void> => {
  const user = new User(t);
  user.write("redirect.py", redirect);
  const marketplace = join(user.home, "checkout");
  cpSync(join(import.meta.dirname, ".claude-plugin"), join(marketplace, ".claude-plugin"), { recursive: true });
  await user.run(claude, ["plugin", "validate", marketplace]);
  await user.run(claude, ["plugin", "marketplace", "add", marketplace]);
  await user.run(claude, ["plugin", "install", "resident@resident"]);
  const task = { description: "Look", prompt: "Look around.", subagent_type: "Explore" };
  const sent = await user.ask("claude-code", "hello", [{ tool: "Agent", input: task }]);
  has(sent[0], instructions, definition, "mcp__plugin_resident_resident__list_atoms");
  has(sent[1], "Look around.", instructions);
});

for (const client of ["claude-code", "codex"] as const) {
  test(`${client} adds code to a prompt, and the server takes its id`, async (t: TestContext): Promise<void> => {
    const user = await setUp(t, client, "--hooks");
    const sent = await user.ask(client, `${question} "$(touch ran)"`, [
      (sent: string): Turn => {
        const since = /Residency ([0-9a-f]{16})/.exec(sent)?.[1];
        return call(client, "residency_build", { intent: question, since });
      },
    ]);
    has(sent[0], redirect, "</resident-data");
    assert.equal(sent[1].match(/Residency [0-9a-f]{16}\./g)?.length, 2);
    assert.equal(sent[1].split(redirect).length - 1, 1, "the code was sent twice");
    assert.ok(!existsSync(join(user.project, "ran")));
  });
}

test("gemini adds only refs to a prompt", async (t: TestContext): Promise<void> => {
  const user = await setUp(t, "gemini", "--hooks");
  const sent = await user.ask("gemini", question, []);
  has(sent[0], `"redirect.py:1-5"`);
  lacks(sent[0], "headers.pop");
});

for (const client of ["claude-code", "codex", "gemini"] as const) {
  test(`${client} is told once of a use that it left behind`, async (t: TestContext): Promise<void> => {
    const user = await setUp(t, client, "--hooks");
    const sent = await user.ask(client, "go on", [
      (): Turn => {
        user.write("redirect.py", redirect.replace("strip_authorization", "strip_credentials"));
        return { say: "Renamed." };
      },
    ]);
    lacks(sent[0], "Resident searched");
    if (client === "codex") has(sent[1], "Before you stop", `"session.py:5-5"`);
    else has(sent[1], "Before you stop", "strip_authorization(request.headers, request.hops)", "0 < hops", "</resident-data");
    assert.equal(sent.length, 2);
  });
}
