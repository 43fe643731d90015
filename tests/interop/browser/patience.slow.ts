// People who take minutes, and clients at their default timeouts.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openAs, TRANSFER, transfer, transfersMade } from "../support/bank.ts";
import { assertHeading, press } from "../support/browser.ts";
import { CLIENTS } from "../support/clients.ts";
import { bank } from "../support/servers.ts";

describe("a slow person", { concurrency: true }, () => {
  for (const [name, client] of CLIENTS) {
    test(`succeeds after three minutes with the ${name} client on 2026-07-28`, async (t) => {
      const server = await bank(t);
      const { link, outcome } = await transfer(t, server, "auto", { client, timeout: undefined });
      const page = await openAs(t, link);
      await sleep(180_000);
      await press(page, "Approve");
      assert.equal((await outcome).isError, false);
      assert.deepEqual(await transfersMade(server), [TRANSFER]);
    });
  }

  test("is told to ask again once the TypeScript client has given up on 2025-11-25", async (t) => {
    const server = await bank(t);
    const { link, outcome } = await transfer(t, server, "legacy", { timeout: undefined });
    const asked = performance.now();
    const page = await openAs(t, link);
    await assert.rejects(outcome, /timed out/);
    const seconds = (performance.now() - asked) / 1000;
    t.diagnostic(`the client gave up after ${seconds.toFixed(1)} s`);
    assert.ok(seconds > 55 && seconds < 70);
    await sleep(5000);
    await press(page, "Approve");
    await assertHeading(page, "This will not run");
    assert.match(await page.getByRole("main").innerText(), /ask again/);
    assert.deepEqual(await transfersMade(server), []);
  });
});
