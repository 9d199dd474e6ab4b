import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";

export const command: string = process.env.SERVER ?? assert.fail("set SERVER to the path of a resident binary");
export const fixture: string = join(import.meta.dirname, "fixture");
export const args: string[] = ["serve", "--root", fixture];

/** Serves the fixture on loopback until the test ends, and returns the address. */
export async function listen(t: TestContext): Promise<string> {
  const server = spawn(command, [...args, "--transport", "http", "--listen", "127.0.0.1:0", "--no-token"], {
    stdio: ["ignore", "inherit", "pipe"],
  });
  const exited = once(server, "exit");
  t.after(async (): Promise<void> => {
    server.kill("SIGTERM");
    assert.deepEqual(await exited, [0, null]);
  });
  return new Promise<string>((resolve, reject): void => {
    createInterface(server.stderr).on("line", (line: string): void => {
      const address = /"address":"([^"]+)"/.exec(line)?.[1];
      if (address) resolve(`http://${address}`);
    });
    exited.then((): void => reject(new Error("the server ended before it listened")), reject);
  });
}
