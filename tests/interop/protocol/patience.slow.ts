// A person who takes minutes, with the official clients at their default timeouts.

import assert from "node:assert/strict";
import { describe, type TestContext, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { CLIENTS, MODES, type Mode, type OfficialClient, REVISIONS } from "../support/clients.ts";
import { approve } from "../support/local.ts";
import { SLOW_PERSON_SECONDS } from "../support/patience.ts";
import { bank } from "../support/servers.ts";

async function approveSlowly(t: TestContext, client: OfficialClient, mode: Mode, handlesProgress: boolean) {
  const [server, clicks] = [await bank(t), [] as Promise<void>[]];
  const { text } = await client(t, {
    mode,
    server: `${server.origin}/mcp`,
    bearer: "demo",
    tool: "transfer",
    arguments: { amount: "12.00 EUR", recipient: { name: "A shop", account: "DE02120300000000202051" } },
    callsAgain: true,
    handlesProgress,
    answer(question) {
      assert.ok(question.mode === "url");
      const thinking = setTimeout(SLOW_PERSON_SECONDS * 1000, undefined, { ref: false });
      clicks.push(thinking.then(() => approve(new URL(question.url), "demo_user=demo")));
      return { action: "accept" };
    },
  });
  assert.match(text, /^Transferred/);
  await Promise.all(clicks);
  assert.deepEqual([clicks.length, (await server.stop()).match(/Transferred/g)?.length], [1, 1]);
}

describe(`an approval that takes ${SLOW_PERSON_SECONDS} seconds`, { concurrency: true }, () => {
  for (const [name, client] of CLIENTS) {
    for (const mode of MODES) {
      const title = `reaches the ${name} client on ${REVISIONS[mode]}`;
      test(`${title}, with a progress handler`, (t) => approveSlowly(t, client, mode, true));
      test(`${title}, with no progress handler`, (t) => approveSlowly(t, client, mode, false));
    }
  }
});
