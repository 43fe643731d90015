// The real Codex at its default settings, driven through `codex app-server`. It needs no model.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { scratch } from "../support/servers.ts";
import { type Agent, NOT_FINISHED, type Server } from "./job.ts";

function settings(server: Server): string {
  const offline = readFileSync(join(import.meta.dirname, "codex.toml"), "utf8");
  const lines = (table: string, values: Record<string, string>) =>
    Object.entries(values).map(([key, value]) => `${table}.${key} = "${value}"`);
  const tested =
    "url" in server
      ? [`url = "${server.url}"`, ...lines("http_headers", server.headers)]
      : [`command = "${server.command}"`, ...lines("env", server.env)];
  return [offline, "[mcp_servers.tested]", ...tested].join("\n");
}

export const codex: Agent = async (t, job) => {
  const home = scratch();
  writeFileSync(join(home, "config.toml"), settings(job.server));
  const env = { PATH: process.env.PATH, HOME: home, CODEX_HOME: home };
  const child = spawn("codex", ["app-server"], { env, cwd: job.folder, stdio: ["pipe", "pipe", "ignore"] });
  const closed = once(child, "close");
  t.after(() => child.kill());
  const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);

  const call = { threadId: "", server: "tested", tool: job.tool, arguments: job.arguments };
  const results: string[] = [];
  send({
    id: "start",
    method: "initialize",
    params: { clientInfo: { name: "elicit-interop", version: "1" } },
  });
  try {
    for await (const line of createInterface(child.stdout)) {
      const { id, method, params, result, error } = JSON.parse(line);
      assert.equal(error, undefined);
      if (method === "mcpServer/elicitation/request") {
        send({ id, result: { action: "accept", content: job.answer(params) } });
      } else if (id === "start") {
        send({ method: "initialized" });
        send({ id: "thread", method: "thread/start", params: {} });
      } else if (id === "thread") {
        call.threadId = result.thread.id;
        send({ id: "call", method: "mcpServer/tool/call", params: call });
      } else if (id === "call") {
        const { text } = result.content[0];
        results.push(text);
        await job.onResult?.(text);
        if (!text.includes(NOT_FINISHED)) return { results };
        send({ id: "call", method: "mcpServer/tool/call", params: call });
      }
    }
    throw new Error("Codex gave no result");
  } finally {
    child.stdin.end();
    child.stdout.resume();
    await closed;
  }
};
