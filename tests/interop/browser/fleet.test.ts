// The tool runs in one process and its page in another. They share PostgreSQL and keys, and nothing else.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { type TestContext, test } from "node:test";
import { connectAccount, openAs, TRANSFER, transfer, transfersMade } from "../support/bank.ts";
import { aimAt, assertNotice, assertUsable, press } from "../support/browser.ts";
import { MODES, REVISIONS } from "../support/clients.ts";
import { bank, setting } from "../support/servers.ts";

const database = setting("DATABASE_URL");

/** The whole database, with its binary columns decoded. */
function dump(): string {
  const text = execFileSync("pg_dump", ["--data-only", database], { encoding: "utf8", maxBuffer: 1 << 30 });
  return text.replace(/\\x([0-9a-f]+)/g, (_, hex) => Buffer.from(hex, "hex").toString("latin1"));
}

async function fleet(t: TestContext) {
  const shared = { database, log: "trace", keys: randomBytes(32).toString("hex") };
  const pages = await bank(t, shared);
  return { pages, tools: await bank(t, { ...shared, "pages-at": `${pages.origin}/approve` }) };
}

/** What would show of a text that was only encoded: itself, its hex, and its base64 at each alignment. */
function spellings(text: string): string[] {
  const base64 = (skip: number) => Buffer.from(text.slice(skip, skip + 24)).toString("base64url");
  return [text, Buffer.from(text).toString("hex"), ...[0, 1, 2].map(base64)];
}

for (const mode of MODES) {
  test(`a transfer completes within a second of a click on another process, on ${REVISIONS[mode]}`, async (t) => {
    const { pages, tools } = await fleet(t);
    // A busy machine can stall any one try, but cannot make slow code fast.
    const times: number[] = [];
    while (times.length < 3 || (Math.min(...times) >= 1000 && times.length < 10)) {
      const { link, outcome } = await transfer(t, tools, mode);
      const page = await openAs(t, link);
      assert.equal(new URL(page.url()).origin, pages.origin);
      const click = await aimAt(page, "Approve");
      const clicked = performance.now();
      const done = outcome.then(() => times.push(Math.round(performance.now() - clicked)));
      await Promise.all([click(), done]);
    }
    t.diagnostic(`from the click to the result: ${times.join(", ")} ms`);
    assert.ok(Math.min(...times) < 1000);
    assert.deepEqual(await transfersMade(tools), Array(times.length).fill(TRANSFER));
    assert.deepEqual(await transfersMade(pages), []);
  });

  test(`an API key reaches the handler past another question, and nowhere else, on ${REVISIONS[mode]}`, async (t) => {
    const key = `key${randomBytes(16).toString("hex")}`;
    const { pages, tools } = await fleet(t);
    const places: Record<string, string> = {};
    const { link, outcome, messages } = await connectAccount(t, tools, mode, () => {
      places["the database during the next question"] = dump();
    });
    const page = await openAs(t, link);
    const addresses: string[] = [];
    page.on("request", (request) => addresses.push(request.url()));
    if (mode === "auto") await assertUsable(page, "connect");

    for (const email of ["not an address", " owner@example.com "]) {
      await page.getByLabel("Account email").fill(email);
      if (email === "not an address") await page.getByLabel("API key").fill(key);
      await press(page, "Send");
      places[`the page after "${email}"`] = await page.content();
    }
    assert.equal((await outcome).text, "Connected");
    await assertNotice(page, "Carried out");

    const log = (await tools.stop()) + (await pages.stop());
    assert.match(log, /Connected "owner@example.com" with a key of 35 characters, read only: true/);
    assert.match(log, /TRACE/);
    assert.match(places["the database during the next question"] ?? "", /Connect an account/);
    assert.match(messages.join(), /Keep this connection/);
    Object.assign(places, { log, mcp: messages.join(), addresses: addresses.join(), database: dump() });
    for (const [place, text] of Object.entries(places)) {
      assert.ok(!spellings(key).some((spelling) => text.includes(spelling)), `the key is in ${place}`);
    }
  });
}
