// A tool call that sends the person to a page. Its client accepts every link, and says yes to a confirmation.

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import {
  type Call,
  type Extras,
  type OfficialClient,
  type Outcome,
  REVISIONS,
  typescript,
} from "./clients.ts";

export interface Waiting {
  link: string;
  outcome: Promise<Outcome>;
  /** Every MCP message so far, as JSON, if the client is the TypeScript one. */
  messages: string[];
}

export interface Pauses {
  /** The client answers the link once this has resolved. */
  onLink?(): unknown;
  onConfirm?(): unknown;
}

export type LinkCall = Omit<Call, "answer"> & Extras & Pauses & { client?: OfficialClient; confirms?: "no" };

/** Starts the call, and returns once its link has come. */
export async function untilLink(t: TestContext, call: LinkCall): Promise<Waiting> {
  const link = Promise.withResolvers<string>();
  const messages: string[] = [];
  const outcome = (call.client ?? typescript)(t, {
    // The default of a minute is too short for a test on a busy machine.
    timeout: 600_000,
    callsAgain: true,
    ...call,
    onMessage: (message) => messages.push(JSON.stringify(message)),
    async answer(question) {
      if (question.mode === "url") {
        link.resolve(question.url);
        await call.onLink?.();
        return { action: "accept" };
      }
      await call.onConfirm?.();
      return { action: "accept", content: { confirm: call.confirms ?? "yes" } };
    },
  }).then((outcome) => {
    assert.equal(outcome.revision, REVISIONS[call.mode]);
    return outcome;
  });
  outcome.then(({ text }) => link.reject(new Error(`no link came: ${text}`)), link.reject);
  return { link: await link.promise, outcome, messages };
}
