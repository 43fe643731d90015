// A model learns what an unfinished call is from the server's instructions, if its agent passes them on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { program, scratch } from "../support/servers.ts";
import { claudeCode, geminiCli, opencode } from "./headless.ts";
import { NOT_FINISHED } from "./job.ts";

for (const [name, agent] of Object.entries({
  "Claude Code": claudeCode,
  "Gemini CLI": geminiCli,
  opencode,
})) {
  test(`${name} tells the model about unfinished calls before its first call`, async (t) => {
    const { requests } = await agent(t, {
      server: { command: program("local-server"), env: {} },
      folder: scratch(),
      tool: "run_sql",
      arguments: { sql: "SELECT 1" },
      answer: () => assert.fail("the client was asked"),
    });
    // The first request holds no result yet, so the words can only come from the instructions.
    assert.ok(requests[0]?.includes(NOT_FINISHED), "the first request lacks the server's instructions");
  });
}
