// The fixture server's pages. One server serves all the tests of a file.

import { after, type TestContext } from "node:test";
import type { BrowserContextOptions } from "playwright-core";
import { newTab } from "./browser.ts";
import type { Mode } from "./clients.ts";
import { type Pauses, untilLink } from "./links.ts";
import { fixtures } from "./servers.ts";

const server = `${(await fixtures({ after })).origin}/showcase`;

let calls = 0;

type Options = BrowserContextOptions & Pauses & { mode?: Mode; args?: Record<string, unknown> };

/** Calls a tool, and opens its link. */
export async function open(
  t: TestContext,
  tool: string,
  { mode = "auto", args = {}, onLink, ...tab }: Options = {},
) {
  // The browser's zone is far from UTC, so that guessing either would show.
  const page = await newTab(t, { timezoneId: "Pacific/Auckland", locale: "en-US", ...tab });
  // With the same arguments, it would join a dialog that an earlier test has left open.
  const call = await untilLink(t, { mode, server, tool, arguments: { ...args, call: ++calls }, onLink });
  await page.goto(call.link);
  return { ...call, page, result: async () => JSON.parse((await call.outcome).text) };
}

export function approval(t: TestContext, action: string, fields: object, options?: Options) {
  return open(t, "approve", { ...options, args: { action, fields } });
}
