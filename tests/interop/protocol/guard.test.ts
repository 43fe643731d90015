// The `guard` example, in front of the official filesystem server and of a server that asks by itself.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import type { Client } from "@modelcontextprotocol/client";
import { MODES, REVISIONS } from "../support/clients.ts";
import { guarded } from "../support/guard.ts";
import { approve, enter } from "../support/local.ts";
import { program, scratch } from "../support/servers.ts";

const FILESYSTEM = [
  process.execPath,
  join(import.meta.dirname, "../node_modules/.bin/mcp-server-filesystem"),
];

/** The values of an approval, as they are read. */
function values(html: string): string[] {
  const read = (markup = "") =>
    markup.replace(/<[^>]*>/g, "").replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
  return [...html.matchAll(/<dd>(.*?)<\/dd>/gs)].map(([, value]) => read(value).trim());
}

for (const mode of MODES) {
  test(`a read asks nothing, a denied write leaves no file, and an approved one writes what was shown (${mode})`, async (t) => {
    const folder = scratch();
    const [old, path, content] = [join(folder, "old.txt"), join(folder, "new.txt"), '<b>"Grüße" & 1.50</b>'];
    writeFileSync(old, "old text");
    const { client, browser, call } = await guarded(t, ["--", ...FILESYSTEM, folder], { mode });
    assert.equal(client.getServerVersion()?.name, "secure-filesystem-server");
    assert.equal(await call("read_text_file", { path: old }), "old text");
    assert.deepEqual(browser.all(), []);

    const denied = call("write_file", { path, content });
    const [first, cookie] = await enter(await browser.next());
    await approve(first, cookie, first.origin, "deny");
    assert.match(await denied, /denied/);
    assert.ok(!existsSync(path));

    const written = call("write_file", { path, content });
    const [second] = await enter(await browser.next());
    const shown = values(await (await fetch(second, { headers: { cookie } })).text());
    assert.ok(!existsSync(path));
    await approve(second, cookie);
    assert.match(await written, /Successfully wrote/);
    assert.deepEqual(shown, [path, content]);
    assert.equal(readFileSync(path, "utf8"), content);
  });

  test(`--confirm asks once before a tool that then asks by itself, on ${REVISIONS[mode]}`, async (t) => {
    const asked: string[] = [];
    const prepare = (client: Client) =>
      client.setRequestHandler("elicitation/create", ({ params }) => {
        asked.push(params.message);
        return asked.length === 1 ? { action: "accept", content: { confirm: "yes" } } : { action: "decline" };
      });
    const options = { mode, prepare, capabilities: { elicitation: { form: {} } } };
    const { client, call } = await guarded(t, ["--confirm", "--", program("booking-server")], options);
    assert.equal(client.getNegotiatedProtocolVersion(), REVISIONS[mode]);
    const [tool] = (await client.listTools()).tools;
    assert.match(await call(tool?.name ?? "", { restaurant: "Example" }), /declined/);
    assert.deepEqual(
      asked.map((message) => message.startsWith("Run this tool")),
      [true, false],
    );
  });
}

test("the server's own requests reach the client, and their answers the server", async (t) => {
  const root = scratch();
  const prepare = (client: Client) =>
    client.setRequestHandler("roots/list", () => ({ roots: [{ uri: `file://${root}` }] }));
  const { call } = await guarded(t, ["--", ...FILESYSTEM], { prepare, capabilities: { roots: {} } });
  for (let tries = 0; !(await call("list_allowed_directories")).includes(root); tries++) {
    assert.ok(tries < 500);
    await setTimeout(20);
  }
});

test("no spelling of a call gets past the guard", async (t) => {
  const child = spawn(program("guard"), ["--", "cat"], { env: {} });
  t.after(() => child.kill());
  const call = '"jsonrpc":"2.0","id":1,"params":{"name":"write"}';
  const lines = [
    `[{${call},"method":"tools/call"}]`,
    `{${call},"method":"tools/call"} trailing`,
    `{${call},"method":"tools/call","method":"ping"}`,
    `{${call},"method":"ping","Method":"tools/call"}`,
  ];
  child.stdin.end(`${lines.join("\n")}\n`);
  // `cat` sends back all that reaches it.
  const heard = (await text(child.stdout)).trim().split("\n");
  assert.equal(heard.length, lines.length);
  assert.doesNotMatch(heard.join(), /tools\/call/);
});

test("the guard ends as its server does, and says so if that cannot start", () => {
  const run = (...command: string[]) => spawnSync(program("guard"), ["--", ...command], { encoding: "utf8" });
  assert.equal(run("sh", "-c", "exit 3").status, 3);
  assert.match(run("/no/such/server").stderr, /cannot start \/no\/such\/server/);
});
