// Real agents at their default settings, and a person who approves at once.

import assert from "node:assert/strict";
import { test } from "node:test";
import { approveOnStdio, approveOverHttp, ON_STDIO, startBank } from "./approvals.ts";
import { codex } from "./codex.ts";
import { claudeCode, geminiCli, opencode } from "./headless.ts";
import { NOT_FINISHED } from "./job.ts";

for (const [name, agent] of Object.entries(ON_STDIO)) {
  test(`${name} gets an approval from a local page, in one call`, async (t) => {
    assert.equal((await approveOnStdio(t, agent, 0)).length, 1);
  });
}

test("Codex opens the link of an approval over HTTP, in one call", async (t) => {
  assert.equal((await approveOverHttp(t, codex, 0)).length, 1);
});

for (const [name, agent] of Object.entries({ "Gemini CLI": geminiCli, opencode })) {
  test(`${name} gives the model the link over HTTP, and the outcome when it calls again`, async (t) => {
    const results = await approveOverHttp(t, agent, 0);
    assert.deepEqual(
      results.map((result) => result.includes(NOT_FINISHED)),
      [true, false],
    );
  });
}

test("Claude Code dismisses the link when nobody is at its terminal, and nothing runs", async (t) => {
  const { job, transfers } = await startBank(t);
  const { results } = await claudeCode(t, job);
  assert.equal(results.length, 1);
  assert.match(results[0] ?? "", /^The question was dismissed/);
  assert.equal(await transfers(), 0);
});
