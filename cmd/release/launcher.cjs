#!/usr/bin/env node
// Runs the program that npm installed for this platform, and ends as it does.
"use strict";

const { spawn } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");

/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`resident: ${message}`);
  process.exit(1);
}

/** @returns {string} */
function findProgram() {
  /** @type {{name: string, optionalDependencies: Record<string, string>}} */
  const own = JSON.parse(readFileSync(join(__dirname, "package.json"), "utf8"));
  const platform = `${process.platform}-${process.arch}`;
  const name = `${own.name}-${platform}`;
  if (!(name in own.optionalDependencies)) fail(`this release has no program for ${platform}: build it from source`);
  try {
    return require.resolve(`${name}/resident${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(`the package ${name} is missing: install Resident again, with its optional dependencies`);
  }
}

// Listening comes first: a signal that ended this process alone would leave the program running.
// On Windows the console tells the program itself, and kill would end it with no chance to clean up.
for (const signal of signals) process.on(signal, () => process.platform === "win32" || child.kill(signal));

const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start the program: ${error.message}`));
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
