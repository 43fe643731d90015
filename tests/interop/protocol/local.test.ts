// A server with local pages as a process: how it starts the browser, and how it ends.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type TestContext, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { approve, enter, launcher } from "../support/local.ts";
import { program, scratch } from "../support/servers.ts";

/** Starts a server in a process group of its own, and calls a tool that needs a page. */
function call(t: TestContext, env: Record<string, string>, server = "local-server", name = "run_sql") {
  const cwd = scratch();
  const child = spawn(program(server), { cwd, env, detached: true, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill());
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const params = { name, arguments: { sql: "CREATE TABLE notes (text)" }, _meta };
  child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`);
  const reply = once(createInterface(child.stdout), "line");
  const text = async (): Promise<string> => JSON.parse((await reply)[0]).result.content[0].text;
  const hasWritten = () => readFileSync(join(cwd, "notes.db")).length > 0;
  return { child, text, hasWritten, exited: once(child, "exit") };
}

function script(name: string, body: string): string {
  const path = join(scratch(), name);
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

async function heading(address: URL | string, cookie: string): Promise<string | undefined> {
  return /<h1>(.*)<\/h1>/.exec(await (await fetch(address, { headers: { cookie } })).text())?.[1];
}

test("BROWSER may be a command line, a list, or a path with spaces", async (t) => {
  const browser = launcher();
  const spaced = join(scratch(), "my browser");
  copyFileSync(browser.program, spaced);
  const flagged = script("flagged", `[ "$1" = --new-tab ] && exec ${browser.program} "$2"`);
  const failing = script("failing", "exit 1");
  for (const BROWSER of [
    `${flagged} --new-tab`,
    `${browser.program} %s --private`,
    `/no/such/browser:${failing}:${browser.program}`,
    spaced,
    `"${spaced}" %s`,
  ]) {
    const { text } = call(t, { BROWSER });
    await approve(...(await enter(await browser.next())));
    assert.match(await text(), /^Done/, BROWSER);
  }
});

test("with no BROWSER, the system's opener is started if there is a display", async (t) => {
  const browser = launcher();
  const PATH = scratch();
  copyFileSync(browser.program, join(PATH, "xdg-open"));
  const { text } = call(t, { PATH, BROWSER: "", DISPLAY: ":0" });
  await approve(...(await enter(await browser.next())));
  assert.match(await text(), /^Done/);
  assert.match(await call(t, { PATH }).text(), /no display.*XAUTHORITY.*XDG_RUNTIME_DIR/);
});

test("a browser that fails stops the call with its error, and without its ticket", async (t) => {
  const failing = script("failing", "exit 3");
  const told = await call(t, { BROWSER: `${failing}:/no/such/browser` }).text();
  assert.match(
    told,
    /failing` failed: exit status 3\. `\/no\/such\/browser` failed: there is no such program/,
  );
  assert.doesNotMatch(told, /http:/);
});

test("the browser is neither in the server's process group nor among its descendants", async (t) => {
  const noted = join(scratch(), "pid");
  const { child } = call(t, { BROWSER: script("browser", `echo $$ >${noted}; exec /bin/sleep 20`) });
  while (!existsSync(noted) || readFileSync(noted).length === 0) await setTimeout(20);
  const browser = Number(readFileSync(noted, "utf8"));
  t.after(() => process.kill(browser));
  await setTimeout(500);
  const ps = (field: string, pid: number) => Number(execFileSync("ps", ["-o", `${field}=`, "-p", `${pid}`]));
  assert.notEqual(ps("pgid", browser), child.pid);
  for (let pid = browser; pid > 1; pid = ps("ppid", pid)) assert.notEqual(pid, child.pid);
});

test("a HEAD request leaves a ticket as it is", async (t) => {
  const browser = launcher();
  const { text } = call(t, { BROWSER: browser.program });
  const ticket = await browser.next();
  assert.equal((await fetch(ticket, { method: "HEAD", redirect: "manual" })).headers.get("set-cookie"), null);
  await approve(...(await enter(ticket)));
  assert.match(await text(), /^Done/);
});

test("an approval two seconds after the client has quit runs nothing, and its page says so", async (t) => {
  const browser = launcher();
  const { child, hasWritten, exited } = call(t, { BROWSER: browser.program });
  const [address, cookie] = await enter(await browser.next());
  const token = /name="token" value="([^"]+)"/.exec(
    await (await fetch(address, { headers: { cookie } })).text(),
  );
  child.stdin.destroy();
  child.stdout.destroy();
  await setTimeout(2000);
  const body = new URLSearchParams({ token: token?.[1] ?? "", decision: "approve" });
  const page = await fetch(address, { method: "POST", headers: { cookie, origin: address.origin }, body });
  assert.match(await page.text(), /This will not run/);
  assert.deepEqual([await exited, hasWritten()], [[0, null], false]);
});

test("a tab still learns the outcome when the client quits as soon as it has its result", async (t) => {
  const browser = launcher();
  const { child, text, exited } = call(t, { BROWSER: browser.program });
  const [address, cookie] = await enter(await browser.next());
  await Promise.all([approve(address, cookie), text().then(() => child.stdin.end())]);
  await setTimeout(1000);
  assert.equal(await heading(address, cookie), "Carried out");
  assert.deepEqual(await exited, [0, null]);
});

test("the callback of a visit leads back to the outcome", async (t) => {
  const browser = launcher();
  const { text } = call(t, { BROWSER: browser.program }, "local-visit", "connect");
  const [address, cookie] = await enter(await browser.next());
  const page = await (await fetch(address, { headers: { cookie } })).text();
  const back = await fetch(/href="(http:[^"]+)"/.exec(page)?.[1] ?? "", { redirect: "manual" });
  assert.equal(await text(), "Connected");
  assert.equal(await heading(back.headers.get("location") ?? "", cookie), "Carried out");
});
