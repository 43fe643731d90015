// What a server with local pages needs around it: a browser to start, and a person with no more than HTTP.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { program, scratch } from "./servers.ts";

export interface Launcher {
  /** The value for `BROWSER`. The program prints its address, as a real one might. */
  program: string;
  /** Every address that it has been started on. */
  all(): string[];
  /** Waits for the next of them. */
  next(): Promise<string>;
}

export function launcher(): Launcher {
  const folder = scratch();
  const [script, list] = [join(folder, "browser"), join(folder, "opened")];
  writeFileSync(list, "");
  writeFileSync(script, `#!/bin/sh\necho "$1"\necho "$1" >&2\necho "$1" >>'${list}'\n`, { mode: 0o755 });
  const all = () => readFileSync(list, "utf8").split("\n").slice(0, -1);
  let seen = 0;
  const next = async (): Promise<string> => {
    for (;;) {
      const address = all()[seen];
      if (address) {
        seen++;
        return address;
      }
      await setTimeout(20);
    }
  };
  return { program: script, all, next };
}

/** Starts an example on stdio, for a client that declares nothing. `heard` is all that the client has got from it. */
export async function connect(t: TestContext, example: string, env: Record<string, string>) {
  const transport = new StdioClientTransport({
    command: program(example),
    cwd: scratch(),
    env,
    stderr: "pipe",
  });
  const client = new Client({ name: "elicit-interop", version: "1" });
  const heard: string[] = [];
  transport.stderr?.on("data", (text) => heard.push(String(text)));
  client.onerror = (error) => heard.push(`not MCP: ${error}`);
  await client.connect(transport);
  t.after(() => client.close());
  const call = async (name: string, args: Record<string, unknown> = {}): Promise<string> => {
    const result = await client.callTool({ name, arguments: args }, { timeout: 600_000 });
    heard.push(JSON.stringify(result));
    return result.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  };
  return {
    call,
    heard,
    quit: () => client.close(),
    kill: () => process.kill(transport.pid ?? NaN, "SIGKILL"),
  };
}

/** Approves on the page at `address`, as a browser with this cookie that knows the page under `origin`. */
export async function approve(
  address: URL,
  cookie: string,
  origin = address.origin,
  decision = "approve",
): Promise<void> {
  const page = await (await fetch(address, { headers: { cookie } })).text();
  const token = /name="token" value="([^"]+)"/.exec(page)?.[1];
  assert.ok(token, page);
  const body = new URLSearchParams({ token, decision });
  const sent = await fetch(address, {
    method: "POST",
    headers: { cookie, origin },
    body,
    redirect: "manual",
  });
  assert.ok(sent.status < 400);
}

/** Uses a ticket, and gives the page that it leads to and the cookie for that. */
export async function enter(ticket: string): Promise<[URL, string]> {
  const { headers } = await fetch(ticket, { redirect: "manual" });
  return [new URL(headers.get("location") ?? "", ticket), headers.get("set-cookie")?.split(";")[0] ?? ""];
}
