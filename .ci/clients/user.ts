// A user with a scratch home and project, no variables of their own, and a made-up key for each client.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { promisify } from "node:util";

import { serve, type Script } from "./model.ts";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "run this through .ci/run clients, which leaves only loopback");

const resident: string = process.env.SERVER ?? assert.fail("set SERVER to the path of a resident binary");
const modules: string = join(import.meta.dirname, "node_modules");
export const claude: string = join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`);
const path: string = [dirname(resident), dirname(process.execPath), "/usr/bin", "/bin"].join(":");
const key = "made-up";

export type Client = "claude-code" | "codex" | "gemini";

export class User {
  readonly t: TestContext;
  readonly home: string;
  readonly project: string;

  constructor(t: TestContext) {
    const dir = realpathSync(mkdtempSync(join(tmpdir(), "resident-clients-")));
    t.after((): void => rmSync(dir, { recursive: true, maxRetries: 5 }));
    [this.t, this.home, this.project] = [t, join(dir, "home"), join(dir, "project")];
    mkdirSync(this.home);
  }

  write(name: string, text: string, folder: string = this.project): void {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }

  async run(program: string, args: string[], variables: Record<string, string> = {}): Promise<string> {
    const env = { HOME: this.home, PATH: path, ...variables };
    const running = promisify(execFile)(program, args, { cwd: this.project, env, signal: this.t.signal });
    running.child.stdin?.end();
    return (await running).stdout;
  }

  resident(...args: string[]): Promise<string> {
    return this.run(resident, args);
  }

  /** Runs a client without a terminal in the trusted project, and returns what its model was sent. */
  async ask(client: Client, prompt: string, script: Script): Promise<string[]> {
    const { url, sent } = await serve(this.t, script);
    switch (client) {
      case "claude-code":
        await this.run(claude, ["-p", prompt], {
          ANTHROPIC_BASE_URL: url,
          ANTHROPIC_API_KEY: key,
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
          CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1", // so that a subagent's requests come in order
        });
        break;
      case "codex":
        this.write(".codex/config.toml", codexSettings(url, this.project), this.home);
        // A user trusts each hook in the terminal, which this run does not have.
        await this.run(join(modules, ".bin/codex"), ["exec", "--dangerously-bypass-hook-trust", prompt], { KEY: key });
        break;
      case "gemini":
        this.write(".gemini/settings.json", JSON.stringify(geminiSettings), this.home);
        this.write(".gemini/trustedFolders.json", JSON.stringify({ [this.project]: "TRUST_FOLDER" }), this.home);
        await this.run(join(modules, ".bin/gemini"), ["--model", "gemini-2.5-pro", "-p", prompt], {
          GOOGLE_GEMINI_BASE_URL: url,
          GEMINI_API_KEY: key,
        });
    }
    return sent;
  }
}

function codexSettings(url: string, project: string): string {
  return `model_provider = "mock"
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "KEY" }
projects."${project}".trust_level = "trusted"
`;
}

const geminiSettings = { security: { auth: { selectedType: "gemini-api-key" } }, privacy: { usageStatisticsEnabled: false } };
