// Starts the Rust servers on loopback, each for the length of one test or one file.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Server {
  origin: string;
  /** Stops the server, and gives all that it printed and logged. */
  stop(signal?: "SIGTERM" | "SIGKILL"): Promise<string>;
  /** All that it has printed and logged so far. */
  output(): string;
  /** Resolves when it next prints this. */
  printed(pattern: RegExp): Promise<void>;
  /** Its exit code once it has stopped, or null if a signal has killed it. */
  exitCode(): number | null;
}

/** A test, or `{ after }` for all the tests of a file. */
export type Scope = { after(cleanUp: () => unknown): void };

const scratches = mkdtempSync(join(tmpdir(), "elicit-"));
process.on("exit", () => rmSync(scratches, { recursive: true, force: true }));

export function setting(name: string): string {
  const value = process.env[name];
  assert.ok(value, `${name} is not set: run the tests through their script`);
  return value;
}

export function program(name: string): string {
  return join(setting("ELICIT_BIN"), name);
}

/** A new folder. It goes last of all, since a server that stops may still write to its database there. */
export function scratch(): string {
  const folder = mkdtempSync(join(scratches, "test-"));
  return folder;
}

async function start(t: Scope, name: string, args: string[]): Promise<Server> {
  const child = spawn(program(name), args, { env: {} });
  const closed = once(child, "close");
  const listening = Promise.withResolvers<string>();
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      const origin = /MCP at (\S+)\/mcp\n/.exec(text)?.[1];
      if (origin) listening.resolve(origin);
    });
  }
  closed.then(() => listening.reject(new Error(`${name} ended: ${output}`)), listening.reject);
  const stop = async (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    await closed;
    return output;
  };
  t.after(() => stop());
  const printed = async (pattern: RegExp) => {
    for await (const [text] of on(child.stdout, "data")) if (pattern.test(text)) return;
  };
  return {
    origin: await listening.promise,
    stop,
    printed,
    output: () => output,
    exitCode: () => child.exitCode,
  };
}

export function fixtures(t: Scope): Promise<Server> {
  return start(t, "elicit-interop", []);
}

/** The `approvals` example. `flags` are its own, and its database is a new SQLite file unless they name one. */
export function bank(t: Scope, flags: Record<string, string> = {}): Promise<Server> {
  const all = { port: "0", database: `sqlite:${scratch()}/bank.db?mode=rwc`, ...flags };
  const args = Object.entries(all).map(([flag, value]) => `--${flag}=${value}`);
  return start(t, "approvals", args);
}
