// The main flows in Firefox. Playwright needs a build of its own, so Puppeteer drives the system's.

import assert from "node:assert/strict";
import { after, type TestContext, test } from "node:test";
import puppeteer, { type Page } from "puppeteer-core";
import { connectAccount, TRANSFER, transfer, transfersMade } from "../support/bank.ts";
import { DIRECTIONS, drawn } from "../support/drawn.ts";
import { untilLink } from "../support/links.ts";
import { connect, launcher } from "../support/local.ts";
import { bank, fixtures, setting } from "../support/servers.ts";

const firefox = await puppeteer.launch({
  browser: "firefox",
  executablePath: setting("FIREFOX"),
  // Puppeteer turns off background networking. Besides, no name resolves.
  extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0 },
  timeout: 120_000,
});
after(() => firefox.close());

async function open(t: TestContext, link: string): Promise<Page> {
  const context = await firefox.createBrowserContext();
  t.after(() => context.close());
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(link);
  return page;
}

/** A locator waits until the button is there and takes clicks. */
const press = (page: Page, button: string) => page.locator(`::-p-xpath(//button[. = "${button}"])`).click();

async function signIn(t: TestContext, link: string): Promise<Page> {
  const page = await open(t, link);
  await Promise.all([page.waitForNavigation(), press(page, "Sign in")]);
  return page;
}

const heading = (page: Page, text: string) => page.waitForSelector(`h1::-p-text(${text})`);

test("Firefox signs in and approves a transfer", async (t) => {
  const server = await bank(t);
  const { link, outcome } = await transfer(t, server, "auto");
  const page = await signIn(t, link);
  assert.deepEqual(await page.$eval("dd", drawn), [TRANSFER.amount]);
  assert.match(await page.$eval("[role=timer]", (line) => line.textContent), /^This link expires in/);
  await press(page, "Approve");
  assert.equal((await outcome).isError, false);
  await heading(page, "Carried out");
  assert.deepEqual(await transfersMade(server), [TRANSFER]);
});

test("Firefox connects an account, past a mistake and a further question", async (t) => {
  const server = await bank(t);
  const { link, outcome } = await connectAccount(t, server, "auto", () => {});
  const page = await signIn(t, link);
  await page.type("[name='field.account_email']", "owner");
  await page.type("[type=password]", " 0123456789 ");
  await press(page, "Send");
  await page.waitForSelector("[name='field.account_email']:focus");
  await page.keyboard.press("End");
  await page.keyboard.type("@example.com");
  await press(page, "Send");
  assert.equal((await outcome).text, "Connected");
  await heading(page, "Carried out");
  assert.match(await server.stop(), /Connected "owner@example.com" with a key of 10 characters/);
});

test("Firefox takes an approval back, and denies with a reason", async (t) => {
  const server = await bank(t);
  const stalled = await transfer(t, server, "auto", { onLink: () => Promise.withResolvers().promise });
  stalled.outcome.catch(() => {});
  const page = await signIn(t, stalled.link);
  for (const button of ["Approve", "Take my answer back"]) await press(page, button);
  await heading(page, "This will not run");

  await assert.rejects(transfer(t, server, "legacy"), /the outcome of an earlier, identical request/);
  const { link, outcome } = await transfer(t, server, "legacy");
  await page.goto(link);
  await page.click("summary");
  await page.type("textarea", "Wrong account");
  await press(page, "Deny");
  assert.match((await outcome).text, /"Wrong account"$/);
  assert.deepEqual(await transfersMade(server), []);
});

test("Firefox reviews two diffs in one tab, which then hears that its client has quit", async (t) => {
  const browser = launcher();
  const { call, quit } = await connect(t, "local-server", { BROWSER: browser.program });
  const first = call("save_draft", { name: "Notice", text: "On Monday\n", summary: "New" });
  const page = await open(t, await browser.next());
  await press(page, "Approve");
  assert.equal(await first, "Saved version 1: New");
  call("save_draft", { name: "Notice", text: "On Friday\n", summary: "Later" }).catch(() => {});
  await page.waitForSelector("del::-p-text(Monday)");
  assert.equal(browser.all().length, 1);
  await quit();
  await heading(page, "This will not run");
});

test("Firefox sets right-to-left text by Unicode's algorithm", async (t) => {
  const server = `${(await fixtures(t)).origin}/showcase`;
  const fields = { texts: DIRECTIONS.map(([text]) => text) };
  const call = { mode: "auto", server, tool: "approve", arguments: { action: "Run", fields } } as const;
  const page = await open(t, (await untilLink(t, call)).link);
  const texts = await page.$$("dd :is(.text, .block)");
  assert.deepEqual(
    await Promise.all(texts.map((text) => text.evaluate(drawn))),
    DIRECTIONS.map(([, lines]) => lines),
  );
});
