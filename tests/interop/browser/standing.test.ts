// A page follows its request to the end.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import type { Page } from "playwright-core";
import { connectAccount, openAs, transfer, transfersMade } from "../support/bank.ts";
import { assertHeading, assertNotice, assertUsable, navigate, newTab, press } from "../support/browser.ts";
import { MODES, REVISIONS } from "../support/clients.ts";
import { bank, scratch } from "../support/servers.ts";
import { approval, open } from "../support/showcase.ts";

const WAITING = "Waiting for your assistant";
const isGreen = async (page: Page) => (await page.locator(".success").count()) > 0;

/** Holds a client's answer back, as an assistant that has stalled does. */
function stall() {
  const { promise, resolve } = Promise.withResolvers<void>();
  return { until: () => promise, resume: () => resolve() };
}

test("an approval waits for a stalled assistant, and its page then turns to the outcome by itself", async (t) => {
  const { until, resume } = stall();
  const { page, result } = await approval(t, "Pay", { invoice: "stalled" }, { onLink: until });
  await press(page, "Approve");
  await assertHeading(page, WAITING);
  assert.ok(!(await isGreen(page)));
  resume();
  await assertHeading(page, "Carried out");
  assert.ok(await isGreen(page));
  assert.deepEqual(await result(), { invoice: "stalled" });
});

test("without scripts nothing reloads by itself, and a link looks again", async (t) => {
  const { until, resume } = stall();
  const { page, result } = await approval(
    t,
    "Pay",
    { invoice: "plain" },
    { onLink: until, javaScriptEnabled: false },
  );
  await press(page, "Approve");
  resume();
  await result();
  await setTimeout(3000);
  await assertHeading(page, WAITING);
  await page.getByRole("link", { name: "Look again" }).click();
  await assertHeading(page, "Carried out");
});

test("no update takes the focus away or what was typed, so the keyboard alone can take an answer back", async (t) => {
  const [server, cancelled] = [await bank(t), new AbortController()];
  const { link, outcome } = await transfer(t, server, "legacy", { signal: cancelled.signal });
  const page = await openAs(t, link);
  const tabTo = async (name: string) => {
    do await page.keyboard.press("Tab");
    while ((await page.evaluate(() => document.activeElement?.textContent)) !== name);
  };
  await tabTo("Deny with a reason");
  for (const key of ["Enter", "Tab", "a"]) await page.keyboard.press(key);
  cancelled.abort();
  await assert.rejects(outcome);
  await page.getByText("Your assistant has stopped waiting.").waitFor();
  assert.equal(await page.locator(":focus").inputValue(), "a");

  await tabTo("Approve");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("h1:focus").innerText(), WAITING);
  await tabTo("Take my answer back");
  await setTimeout(3000);
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("h1:focus", { hasNotText: WAITING }).innerText(), "This will not run");
});

test("an answer that has not been used can be taken back", async (t) => {
  const { until, resume } = stall();
  const { page, outcome } = await open(t, "secrets", { onLink: until });
  await page.getByLabel("API key").fill("sk-unused");
  await press(page, "Send");
  await assertNotice(page, WAITING);
  await press(page, "Take my answer back");
  await assertNotice(page, "This will not run");
  resume();
  const { isError, text } = await outcome;
  assert.ok(isError && !text.includes("sk-unused"));
});

test("a request that was open when its server was stopped says that it will not run", async (t) => {
  const database = `sqlite:${scratch()}/bank.db?mode=rwc`;
  const [before, after] = [await bank(t, { database }), await bank(t, { database })];
  const { link, outcome } = await transfer(t, before, "auto", { onLink: stall().until });
  outcome.catch(() => {});
  assert.deepEqual(await transfersMade(before), []);
  const page = await openAs(
    t,
    `${after.origin}/login?return_to=${link.replace(before.origin, after.origin)}`,
  );
  await assertNotice(page, "This will not run");
  assert.deepEqual(await transfersMade(after), []);
});

for (const mode of MODES) {
  const on = `on ${REVISIONS[mode]}`;

  test(`connecting an account is in progress while the assistant has another question, ${on}`, async (t) => {
    const { until, resume } = stall();
    const { link, outcome } = await connectAccount(t, await bank(t), mode, until);
    const page = await openAs(t, link);
    await page.getByLabel("Account email").fill("owner@example.com");
    await page.getByLabel("API key").fill("0123456789");
    await press(page, "Send");
    await assertNotice(page, "In progress");
    resume();
    assert.equal((await outcome).text, "Connected");
    await assertNotice(page, "Carried out");
  });

  test(`once a client has gone, the page says whether the transfer was made, ${on}`, async (t) => {
    const [server, gone] = [await bank(t), new AbortController()];
    const { link, outcome } = await transfer(t, server, mode, { signal: gone.signal });
    const page = await openAs(t, link);
    gone.abort();
    await assert.rejects(outcome);
    await press(page, "Approve");
    const said = await page.getByRole("heading").last().innerText();
    const made = (await transfersMade(server)).length;
    t.diagnostic(said);
    assert.ok(
      (made ? ["Carried out"] : [WAITING, "This will not run"]).includes(said),
      `${said}: ${made} made`,
    );
  });
}

test("a cancelled call leaves its link open, and the page says that the assistant has stopped waiting", async (t) => {
  const [server, cancelled] = [await bank(t), new AbortController()];
  const { link, outcome } = await transfer(t, server, "legacy", { signal: cancelled.signal });
  cancelled.abort();
  await assert.rejects(outcome);
  const page = await openAs(t, link);
  await page.getByText("Your assistant has stopped waiting.").waitFor();
  await assertUsable(page, "unattended");
  await press(page, "Approve");
  await assertNotice(page, WAITING);
  await assert.rejects(transfer(t, server, "legacy"), /no link came: Transferred/);
  assert.equal((await transfersMade(server)).length, 1);
});

test("work that fails after its approval is not green", async (t) => {
  const { page } = await open(t, "approve", { args: { action: "Pay", fields: {}, fails: true } });
  await assertUsable(page, "confirmation");
  await press(page, "Approve");
  await assertNotice(page, "This did not finish");
  assert.ok(!(await isGreen(page)));
});

test("a repeat of a request that was just carried out says so", async (t) => {
  const fields = { amount: "120.00 EUR", invoice: "twice" };
  const first = await approval(t, "Pay an invoice", fields);
  assert.equal(await first.page.locator(".warning:visible").count(), 0);
  await press(first.page, "Approve");
  await assertHeading(first.page, "Carried out");
  const { page, result } = await approval(t, "Pay an invoice", fields);
  assert.match(await page.locator(".warning:visible").innerText(), /^An identical request was carried out/);
  await assertUsable(page, "repeat");
  await press(page, "Approve");
  assert.deepEqual(await result(), fields);
});

test("a link that has been forgotten does not invite a blind repeat", async (t) => {
  const { page, link } = await approval(t, "Pay", {});
  await page.goto(link.replace(/[^/]+$/, "A".repeat(43)));
  assert.match(
    await page.getByRole("main").innerText(),
    /may have been carried out, so check before you ask/,
  );
});

test("a denial or another key from a second tab hears that it came too late", async (t) => {
  for (const button of ["Deny", "Send"]) {
    const { page, link, result } = await open(t, "secrets");
    // With scripts, this tab would learn the outcome before the click.
    const other = await newTab(t, { javaScriptEnabled: false });
    await other.goto(link);
    await other.getByLabel("API key").fill("second");
    await page.getByLabel("API key").fill("first");
    await press(page, "Send");
    assert.equal((await result()).api_key, "first");
    await press(other, button);
    await assertHeading(other, "That came too late");
    assert.equal(await other.getByRole("heading", { level: 2 }).innerText(), "Carried out");
    assert.ok(!(await isGreen(other)));
  }
});

test("a reason goes to the model as it was typed, by either button", async (t) => {
  for (const button of ["Deny", "Deny and send the reason"]) {
    const { page, outcome } = await approval(t, "Pay", { amount: "120.00 EUR" });
    await page.getByText("Deny with a reason").click();
    await page.getByLabel("Reason").fill("Only <b>half</b>");
    if (button === "Deny") await assertUsable(page, "reason");
    await press(page, button);
    await assertHeading(page, "Denied");
    assert.match((await outcome).text, /in their words: "Only <b>half<\/b>"$/);
  }
});

test("Back leads to the form as it was, or to where the request stands", async (t) => {
  const { page, result } = await open(t, "secrets");
  const port = page.getByLabel("Port");
  const back = () => navigate(page, () => page.goBack());
  await port.fill("2222");
  await page.goto(new URL("/logo.svg", page.url()).href);
  await back();
  assert.equal(await port.inputValue(), "2222");

  await press(page, "Send");
  await page.goto(new URL("/logo.svg", page.url()).href);
  await back();
  await page.reload();
  assert.equal(await port.inputValue(), "2222");
  assert.equal(await page.locator(".error").innerText(), "API key is required.");

  await page.getByLabel("API key").fill("sk-1");
  await press(page, "Send");
  assert.equal((await result()).port, 2222);
  await page.goto(new URL("/logo.svg", page.url()).href);
  await back();
  await assertHeading(page, "Carried out");
});

test("a message that is too long for a heading stands whole below one", async (t) => {
  const message = "Delete these files?\n\nnotes.txt\nplans.txt";
  const { page } = await approval(t, "Go ahead?", { message });
  assert.match(
    await page.getByRole("main").innerText(),
    /Go ahead\?\s+Delete these files\?\s+notes.txt\s+plans.txt/,
  );
  await assertUsable(page, "long-message");
});
