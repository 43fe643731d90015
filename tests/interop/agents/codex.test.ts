// Forms in Codex, which is the one agent here whose questions a test can answer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { program, scratch } from "../support/servers.ts";
import { codex } from "./codex.ts";

test("Codex fills a form in, in plain shape after its terminal's empty accept, and confirms", async (t) => {
  const booking = { name: "Zoë", email: "guest@example.com", guests: "4", seating: "Terrace" };
  const answers = [{}, booking, { confirm: "yes" }];
  const { results } = await codex(t, {
    server: { command: program("booking-server"), env: {} },
    folder: scratch(),
    tool: "book",
    arguments: { restaurant: "The Lantern" },
    answer: () => answers.shift() ?? {},
  });
  assert.match(results.join(), /^Booked at The Lantern.*guests: 4/s);
  assert.deepEqual(answers, []);
});
