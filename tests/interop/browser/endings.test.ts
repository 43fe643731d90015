// A page and a row of the list name their request, and say what has really become of it.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { DatabaseSync } from "node:sqlite";
import { type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import { openAs, transfer, transfersMade } from "../support/bank.ts";
import { assertHeading, assertNotice, assertUsable, press } from "../support/browser.ts";
import { typescript } from "../support/clients.ts";
import { untilLink } from "../support/links.ts";
import { bank, type Server, scratch } from "../support/servers.ts";

const never = () => new Promise(() => {});
const text = (page: Page) => page.getByRole("main").innerText();

/** Instances of one bank on one database, and a way to open a link on any of them. */
function branches(t: TestContext, shared: Record<string, string> = {}) {
  const file = `${scratch()}/bank.db`;
  const start = (flags = {}) => bank(t, { database: `sqlite:${file}?mode=rwc`, ...shared, ...flags });
  const open = (link: string, server: Server, user?: string) =>
    openAs(t, server.origin + new URL(link).pathname, user);
  return { file, start, open };
}

async function stalledTransfer(t: TestContext, server: Server, amount: string): Promise<string> {
  const recipient = { name: "Example Parts", account: "DE00 8765" };
  const { link, outcome } = await transfer(t, server, "auto", {
    onLink: never,
    arguments: { amount, recipient },
  });
  outcome.catch(() => {});
  return link;
}

/** Asks for a refund that needs a manager, and gives its link. */
async function refund(t: TestContext, server: Server, order: string): Promise<string> {
  const call = {
    server: `${server.origin}/mcp`,
    bearer: "demo",
    tool: "refund",
    arguments: { order, euros: 900 },
  };
  await typescript(t, { ...call, mode: "auto", answer: () => assert.fail("the caller is asked nothing") });
  return (
    [...server.output().matchAll(/^Mail to the managers: (.+)$/gm)].at(-1)?.[1] ?? assert.fail("no mail")
  );
}

test("a denied, a taken-back and an expired link say so six days later", async (t) => {
  const { start, open } = branches(t);
  const now = await start();
  const links: string[] = [];
  for (const buttons of [["Deny"], ["Approve", "Take my answer back"], []]) {
    const link = await stalledTransfer(t, now, `${links.length} EUR`);
    const page = await open(link, now);
    for (const button of buttons) await press(page, button);
    links.push(link);
  }
  const later = await start({ "minutes-ahead": `${6 * 24 * 60}` });
  for (const [at, heading] of ["Denied", "This will not run", "This link has expired"].entries()) {
    const page = await open(links[at] ?? "", later);
    await assertNotice(page, heading);
    assert.match(await text(page), /Send a bank transfer/);
    assert.doesNotMatch(await text(page), /may have|EUR|Example Parts/);
  }
  const other = await open(links[0] ?? "", later, "other");
  await assertNotice(other, "This link is for another account");
  assert.match(await text(other), /You are signed in as: other/);
  assert.doesNotMatch(await text(other), /transfer|Denied/);
});

test("after a restart with no keys, each page says what really is", async (t) => {
  const { start, open } = branches(t);
  const before = await start();
  const finished = await transfer(t, before, "auto");
  await press(await open(finished.link, before), "Approve");
  await finished.outcome;
  const unfinished = [await stalledTransfer(t, before, "5 EUR"), await refund(t, before, "A-1")];
  await before.stop("SIGKILL");
  const after = await start();
  await assertNotice(await open(finished.link, after), "Carried out");
  for (const link of unfinished) await assertNotice(await open(link, after), "This will not run");
});

test("an open tab learns that the outcome is not known once the process that ran the handler is killed", async (t) => {
  const { start, open } = branches(t, { keys: randomBytes(32).toString("hex") });
  const [tools, pages] = [await start({ "transfer-ms": "600000" }), await start()];
  const { link, outcome } = await transfer(t, tools, "auto");
  outcome.catch(() => {});
  const page = await open(link, pages);
  await press(page, "Approve");
  await assertHeading(page, "In progress");
  await tools.stop("SIGKILL");
  page.setDefaultTimeout(60_000);
  await assertNotice(page, "The outcome is not known");
});

test("a form whose confirmation the person denies says that they said no", async (t) => {
  const server = await bank(t);
  const call = { server: `${server.origin}/mcp`, bearer: "demo", tool: "connect_account", arguments: {} };
  const { link } = await untilLink(t, { ...call, mode: "auto", confirms: "no" });
  const page = await openAs(t, link);
  await page.getByLabel("Account email").fill("owner@example.com");
  await page.getByLabel("API key").fill("0123456789");
  await press(page, "Send");
  await assertNotice(page, "You said no to a later step");
  assert.doesNotMatch(await text(page), /may have|withdrawn/);
});

test("a decision that the audit trail could not take says so", async (t) => {
  const { file, start, open } = branches(t);
  const server = await start();
  const page = await open((await transfer(t, server, "auto")).link, server);
  using database = new DatabaseSync(file, { timeout: 60_000 });
  database.exec("DROP TABLE audit");
  await press(page, "Approve");
  await page.getByText("The server could not record the decision, so it did not act on it.").waitFor();
  assert.deepEqual(await transfersMade(server), []);
});

test("the requester's page follows the manager's approval, and their denial with its reason", async (t) => {
  const server = await bank(t);
  for (const [order, heading] of [
    ["A-1", "Approved"],
    ["A-2", "Denied"],
  ] as const) {
    const link = await refund(t, server, order);
    const [own, manager] = [await openAs(t, link), await openAs(t, link, "manager")];
    await manager.getByText("Deny with a reason").click();
    await manager.getByLabel("Reason").fill("No <img src=x>receipt");
    await press(manager, heading === "Denied" ? "Deny" : "Approve");
    await assertHeading(own, heading);
    assert.equal((await text(own)).includes("No <img src=x>receipt"), heading === "Denied");
    assert.equal(await own.locator("main img").count(), 0);
    await assertUsable(own, `requester-${heading.toLowerCase()}`);
  }
});

test("the rows of four refunds differ, and an approved one stays until it has run", async (t) => {
  const server = await bank(t);
  const links = [];
  for (const order of ["A-1", "A-2", "A-3", "A-4"]) links.push(await refund(t, server, order));
  const list = await openAs(t, `${server.origin}/approve/list`);
  assert.deepEqual((await text(list)).match(/A-\d/g)?.toSorted(), ["A-1", "A-2", "A-3", "A-4"]);
  await press(await openAs(t, links[1] ?? "", "manager"), "Approve");
  const approved = list.locator("li", { hasText: "Approved, and not carried out yet" });
  assert.match(await approved.innerText(), /A-2/);
  await assertUsable(list, "list-own");
  await refund(t, server, "A-2");
  await list.getByText("A-2").waitFor({ state: "detached" });
  assert.equal(await list.locator("li").count(), 3);
});
