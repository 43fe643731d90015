// The real Codex at its default settings, with no model. `test-interop` gives it nothing but loopback.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type TestContext, test } from "node:test";
import { approve, enter, launcher } from "../support/local.ts";
import { bank, program, scratch } from "../support/servers.ts";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "run this through scripts/test-interop");

interface Question {
  mode: string;
  message: string;
  url: string;
}

/**
 * Has Codex call a tool of the server that `table` describes, and gives the text of the result.
 * Codex takes a local server's pages down with it, so it stays until `browsing` is done.
 */
async function call(
  t: TestContext,
  table: string,
  tool: string,
  toolArguments: object,
  answer: (question: Question) => object | Promise<object>,
  browsing?: Promise<void>,
): Promise<string> {
  const home = scratch(t);
  const offline = readFileSync(join(import.meta.dirname, "offline.toml"), "utf8");
  writeFileSync(join(home, "config.toml"), `${offline}\n[mcp_servers.tested]\n${table}\n`);
  const env = { PATH: process.env.PATH, HOME: home, CODEX_HOME: home };
  const codex = spawn("codex", ["app-server"], { env, cwd: home, stdio: ["pipe", "pipe", "ignore"] });
  const closed = once(codex, "close");
  const send = (message: object) => codex.stdin.write(`${JSON.stringify(message)}\n`);

  send({ id: "start", method: "initialize", params: { clientInfo: { name: "elicit-interop", version: "1" } } });
  try {
    for await (const line of createInterface(codex.stdout)) {
      const { id, method, params, result, error } = JSON.parse(line);
      assert.equal(error, undefined);
      if (method === "mcpServer/elicitation/request") {
        send({ id, result: { action: "accept", content: await answer(params) } });
      } else if (id === "start") {
        send({ method: "initialized" });
        send({ id: "thread", method: "thread/start", params: {} });
      } else if (id === "thread") {
        const call = { threadId: result.thread.id, server: "tested", tool, arguments: toolArguments };
        send({ id: "call", method: "mcpServer/tool/call", params: call });
      } else if (id === "call") {
        await browsing;
        return result.content[0].text;
      }
    }
    throw new Error("Codex gave no result");
  } finally {
    codex.stdin.end();
    codex.stdout.resume();
    await closed;
  }
}

test("Codex fills a form in, in plain shape after its terminal's empty accept, and confirms", async (t) => {
  const booking = { name: "Zoë", email: "guest@example.com", guests: "4", seating: "Terrace" };
  const answers = [{}, booking, { confirm: "yes" }];
  const table = `command = "${program("booking-server")}"`;
  const text = await call(t, table, "book", { restaurant: "The Lantern" }, () => answers.shift() ?? {});
  assert.match(text, /^Booked at The Lantern.*guests: 4/s);
  assert.deepEqual(answers, []);
});

test("Codex gets an approval from a local page, and is asked nothing", async (t) => {
  const browser = launcher(t);
  const table = `command = "${program("local-server")}"\ncwd = "${scratch(t)}"\nenv = { BROWSER = "${browser.program}" }`;
  const sql = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('a')";
  const browsing = browser.next().then(async (ticket) => approve(...(await enter(ticket))));
  const text = await call(t, table, "run_sql", { sql }, () => assert.fail("the client was asked"), browsing);
  assert.equal(text, "Done. Rows changed: 1");
});

test("Codex opens the link of an approval over HTTP, on the revision that it speaks by default", async (t) => {
  const site = "https://bank.example";
  const { origin } = await bank(t, { "pages-at": `${site}/approve` });
  const table = `url = "${origin}/mcp"\nhttp_headers = { Authorization = "Bearer demo" }`;
  const transfer = { amount: "12.00 EUR", recipient: { name: "A shop", account: "DE02120300000000202051" } };
  const text = await call(t, table, "transfer", transfer, async ({ mode, url }) => {
    assert.equal(mode, "url");
    await approve(new URL(url.replace(site, origin)), "demo_user=demo", site);
    return {};
  });
  assert.match(text, /^Transferred .*12\.00 EUR/);
});
