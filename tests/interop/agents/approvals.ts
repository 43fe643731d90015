// An approval on each transport, by a person who takes a given time, and the agents that can get one.

import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import { approve, enter, launcher } from "../support/local.ts";
import { bank, program, scratch } from "../support/servers.ts";
import { codex } from "./codex.ts";
import { claudeCode, geminiCli, opencode } from "./headless.ts";
import type { Agent, Job } from "./job.ts";

export const ON_STDIO = { "Claude Code": claudeCode, Codex: codex, "Gemini CLI": geminiCli, opencode };

/** Claude Code is missing because it dismisses the link when nobody is at its terminal. */
export const OVER_HTTP = { Codex: codex, "Gemini CLI": geminiCli, opencode };

/** Codex declines a link that is not HTTPS, so the bank says that its pages are here. */
const SITE = "https://bank.example";

/** Has the agent write a row through `local-server`, whose page opens in the person's browser. */
export async function approveOnStdio(t: TestContext, agent: Agent, seconds: number): Promise<string[]> {
  const [browser, folder] = [launcher(), scratch()];
  let click: Promise<void> | undefined;
  browser.next().then(async (ticket) => {
    const page = await enter(ticket);
    await setTimeout(seconds * 1000, undefined, { ref: false });
    click = approve(...page);
  });
  const { results } = await agent(t, {
    server: { command: program("local-server"), env: { BROWSER: browser.program } },
    folder,
    tool: "run_sql",
    // A second run would succeed too, and would leave a second row.
    arguments: { sql: "CREATE TABLE IF NOT EXISTS notes (text); INSERT INTO notes VALUES ('a')" },
    answer: () => assert.fail("the client was asked"),
    // The agent stops the server when it quits, so it has to stay until the browser has its reply.
    onResult: async () => click,
  });

  assert.match(results.at(-1) ?? "", /Done\. Rows changed: 1/);
  assert.equal(browser.all().length, 1, "the person gets one tab");
  const notes = new DatabaseSync(join(folder, "notes.db"), { readOnly: true });
  const rows = notes.prepare("SELECT * FROM notes").all();
  notes.close();
  assert.equal(rows.length, 1, "the statement runs once");
  return results;
}

/** Starts the `approvals` example. `transfers` stops it, and counts the transfers that it made. */
export async function startBank(t: TestContext) {
  const { origin, stop } = await bank(t, { "pages-at": `${SITE}/approve` });
  const job: Job = {
    server: { url: `${origin}/mcp`, headers: { Authorization: "Bearer demo" } },
    folder: scratch(),
    tool: "transfer",
    arguments: { amount: "12.00 EUR", recipient: { name: "A shop", account: "DE02120300000000202051" } },
    answer: () => assert.fail("the client was asked"),
  };
  const transfers = async () => (await stop()).match(/Transferred/g)?.length ?? 0;
  return { origin, job, transfers };
}

/** Has the agent make a transfer. The person gets the link in a question, or from the model. */
export async function approveOverHttp(t: TestContext, agent: Agent, seconds: number): Promise<string[]> {
  const { origin, job, transfers } = await startBank(t);
  const clicks = new Map<string, Promise<void>>();
  const show = (text: string) => {
    const path = new RegExp(`${SITE}(/[\\w/-]+)`).exec(text)?.[1];
    if (!path || clicks.has(path)) return;
    const thinking = setTimeout(seconds * 1000, undefined, { ref: false });
    const click = thinking.then(() => approve(new URL(path, origin), "demo_user=demo", SITE));
    clicks.set(path, click);
  };
  const { results } = await agent(t, {
    ...job,
    answer({ mode, url }) {
      assert.equal(mode, "url");
      show(url);
      return {};
    },
    onResult: async (result) => show(result),
  });

  assert.match(results.at(-1) ?? "", /Transferred .*12\.00 EUR/);
  assert.equal(clicks.size, 1, "the person gets one link");
  await Promise.all(clicks.values());
  assert.equal(await transfers(), 1, "the transfer runs once");
  return results;
}
