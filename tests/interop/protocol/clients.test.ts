// Each official client books a table: a form, a confirmation and the result.

import assert from "node:assert/strict";
import { test } from "node:test";
import { CLIENTS, MODES, REVISIONS } from "../support/clients.ts";
import { fixtures, program } from "../support/servers.ts";

const BOOKING = { name: "Zoë", email: "guest@example.com", guests: 4, seating: "Terrace" };

for (const [name, client] of CLIENTS) {
  for (const mode of MODES) {
    for (const transport of ["stdio", "HTTP"]) {
      test(`the ${name} client completes three rounds on ${REVISIONS[mode]} over ${transport}`, async (t) => {
        const seen: unknown[] = [];
        const { revision, text, isError } = await client(t, {
          mode,
          server: transport === "stdio" ? program("booking-server") : `${(await fixtures(t)).origin}/booking`,
          tool: "book",
          arguments: { restaurant: "The Lantern" },
          answer(question) {
            assert.ok(question.mode !== "url");
            seen.push([question.message, Object.keys(question.requestedSchema.properties)]);
            return { action: "accept", content: seen.length === 1 ? BOOKING : { confirm: "yes" } };
          },
        });

        assert.deepEqual({ revision, isError }, { revision: REVISIONS[mode], isError: false });
        assert.deepEqual(seen, [
          ["Tell us about your visit to The Lantern", ["name", "email", "guests", "seating", "note"]],
          ["Book a table for 4 at The Lantern?", ["confirm"]],
        ]);
        assert.equal(
          text.replace(/\s+/g, " "),
          'Booked at The Lantern: Booking { name: "Zoë", email: "guest@example.com", guests: 4, seating: Terrace, note: None, }',
        );
      });
    }
  }
}

for (const [name, client] of CLIENTS) {
  for (const mode of MODES) {
    test(`the ${name} client completes 25 questions in a row on ${REVISIONS[mode]}`, async (t) => {
      const asked: string[] = [];
      const { text } = await client(t, {
        mode,
        server: `${(await fixtures(t)).origin}/many`,
        tool: "write_all",
        arguments: {},
        callsAgain: true,
        answer({ message }) {
          asked.push(message);
          return { action: "accept", content: { confirm: "yes" } };
        },
      });
      assert.deepEqual(
        [text, asked],
        ["25 writes", Array.from({ length: 25 }, (_, at) => `Write file ${at + 1}?`)],
      );
    });
  }
}
