// A person who takes minutes, with the official clients at their default timeouts.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { CLIENTS, MODES, REVISIONS } from "../support/clients.ts";
import { approve } from "../support/local.ts";
import { bank } from "../support/servers.ts";

describe("an approval that takes three minutes", { concurrency: true }, () => {
  for (const [name, client] of CLIENTS) {
    for (const mode of MODES) {
      test(`reaches the ${name} client on ${REVISIONS[mode]}`, async (t) => {
        const [server, clicks] = [await bank(t), [] as Promise<void>[]];
        const { text } = await client(t, {
          mode,
          server: `${server.origin}/mcp`,
          bearer: "demo",
          tool: "transfer",
          arguments: {
            amount: "12.00 EUR",
            recipient: { name: "A shop", account: "DE02120300000000202051" },
          },
          callsAgain: true,
          answer(question) {
            assert.ok(question.mode === "url");
            clicks.push(setTimeout(180_000).then(() => approve(new URL(question.url), "demo_user=demo")));
            return { action: "accept" };
          },
        });
        await Promise.all(clicks);
        assert.match(text, /^Transferred/);
        assert.deepEqual([clicks.length, (await server.stop()).match(/Transferred/g)?.length], [1, 1]);
      });
    }
  }
});
