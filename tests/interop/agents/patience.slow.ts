// A person who takes minutes, with real agents at their default timeouts.

import { describe, test } from "node:test";
import { SLOW_PERSON_SECONDS } from "../support/patience.ts";
import { approveOnStdio, approveOverHttp, ON_STDIO, OVER_HTTP } from "./approvals.ts";

const WAYS = [
  ["on stdio", ON_STDIO, approveOnStdio],
  ["over HTTP", OVER_HTTP, approveOverHttp],
] as const;

describe(`an approval that takes ${SLOW_PERSON_SECONDS} seconds`, { concurrency: true }, () => {
  for (const [way, agents, approve] of WAYS) {
    for (const [name, agent] of Object.entries(agents)) {
      test(`reaches ${name} ${way}`, async (t) => {
        const results = await approve(t, agent, SLOW_PERSON_SECONDS);
        t.diagnostic(`calls: ${results.length}`);
      });
    }
  }
});
