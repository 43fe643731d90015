// A fleet of two on PostgreSQL, whose instances get SIGTERM in turn while callers transfer money.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { MODES, type Mode } from "../support/clients.ts";
import { approve } from "../support/local.ts";
import { bank, type Server, setting } from "../support/servers.ts";

const [RESTARTS, CALLERS, TRANSFER_MS] = [100, 8, 300];
const SITE = "https://bank.example";

/** An instance gets requests until it has exited, as behind a load balancer that is slow to notice. */
const fleet: Server[] = [];
let requests = 0;
const anyInstance = () => fleet[requests++ % fleet.length]?.origin ?? "";

/** Tries again on another instance, for as long as the one that was tried has gone. */
async function untilServed<T>(attempt: (origin: string) => Promise<T>): Promise<T> {
  for (const started = performance.now(); ;) {
    try {
      return await attempt(anyInstance());
    } catch (error) {
      if (!/fetch failed/.test(String(error)) || performance.now() - started > 20_000) throw error;
      await setTimeout(20);
    }
  }
}

/** Calls until the transfer is made, and gives every link that it was sent. The person approves each. */
async function transfer(
  user: string,
  mode: Mode,
  opensLinks: boolean,
  reference: string,
): Promise<Set<string>> {
  const [links, clicks] = [new Set<string>(), [] as Promise<void>[]];
  const show = (link: string) => {
    if (links.has(link)) return;
    links.add(link);
    const click = async (origin: string) => {
      const [address, cookie] = [new URL(link.replace(SITE, origin)), `demo_user=${user}`];
      // A click whose reply was lost has counted all the same.
      const page = await (await fetch(address, { headers: { cookie } })).text();
      if (page.includes('value="approve"')) await approve(address, cookie, SITE);
    };
    clicks.push(setTimeout(100 * (requests % 8)).then(() => untilServed(click)));
  };
  const call = async (origin: string) => {
    const client = new Client(
      { name: "elicit-interop", version: "1" },
      {
        capabilities: opensLinks ? { elicitation: { url: {} } } : {},
        ...(mode === "auto" && { versionNegotiation: { mode } }),
      },
    );
    if (opensLinks) {
      client.setRequestHandler("elicitation/create", ({ params }) => {
        if (params.mode === "url") show(params.url);
        return { action: "accept" };
      });
    }
    const requestInit = { headers: { authorization: `Bearer ${user}` } };
    try {
      await client.connect(new StreamableHTTPClientTransport(new URL(`${origin}/mcp`), { requestInit }));
      const recipient = { name: "A shop", account: "DE02120300000000202051" };
      const result = await client.callTool({
        name: "transfer",
        arguments: { amount: "1 EUR", recipient, reference },
      });
      return result.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    } finally {
      await client.close();
    }
  };
  for (;;) {
    const text = await untilServed(call);
    if (text.startsWith("Transferred")) return Promise.all(clicks).then(() => links);
    assert.match(text, /^This call is not finished/);
    for (const link of text.match(/https:\S+/g) ?? []) show(link);
  }
}

test(`${RESTARTS} rolling restarts lose no approval, cut no effect short and send no second link`, async (t) => {
  const flags = {
    database: setting("DATABASE_URL"),
    keys: randomBytes(32).toString("hex"),
    "pages-at": `${SITE}/approve`,
    "transfer-ms": `${TRANSFER_MS}`,
  };
  // They start together on an empty database.
  fleet.push(...(await Promise.all([bank(t, flags), bank(t, flags)])));
  const [wanted, exits, logs] = [[] as string[], [] as number[], [] as string[]];

  const keepCalling = async (caller: number) => {
    while (exits.length < RESTARTS) {
      const reference = `transfer-${wanted.length}`;
      wanted.push(reference);
      const links = await transfer(`user${caller}`, MODES[caller % 2] ?? "auto", caller % 4 < 2, reference);
      assert.equal(links.size, 1, reference);
    }
  };
  const keepRestarting = async () => {
    for (let at = 0; exits.length < RESTARTS; at = 1 - at) {
      await setTimeout(400, null, { signal: t.signal });
      const [stopped, old] = [performance.now(), fleet[at]];
      logs.push((await old?.stop()) ?? "");
      exits.push(Math.round(performance.now() - stopped));
      assert.equal(old?.exitCode(), 0);
      fleet[at] = await bank(t, flags);
    }
  };
  await Promise.all([
    keepRestarting(),
    ...Array.from({ length: CALLERS }, (_, caller) => keepCalling(caller)),
  ]);

  logs.push(...(await Promise.all(fleet.map((instance) => instance.stop()))));
  const made = [...logs.join("\n").matchAll(/^Transferred .*"(transfer-\d+)"/gm)].map(
    ([, reference]) => reference,
  );
  assert.deepEqual(made.sort(), wanted.sort());
  exits.sort((one, other) => one - other);
  t.diagnostic(
    `${made.length} transfers; exits took ${exits[RESTARTS / 2]} ms, and at most ${exits.at(-1)} ms`,
  );
  assert.ok(Math.max(...exits) < 2000 + TRANSFER_MS);
});
