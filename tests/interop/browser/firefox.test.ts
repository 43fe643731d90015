// The main flows in Firefox. Playwright needs a build of its own, so Puppeteer drives the system's.

import assert from "node:assert/strict";
import { after, type TestContext, test } from "node:test";
import puppeteer, { type Page } from "puppeteer-core";
import { connectAccount, TRANSFER, transfer, transfersMade } from "../support/bank.ts";
import { DIRECTIONS, drawn } from "../support/drawn.ts";
import { untilLink } from "../support/links.ts";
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

async function press(page: Page, button: string): Promise<void> {
  await Promise.all([page.waitForNavigation(), page.click(`::-p-xpath(//button[. = "${button}"])`)]);
}

const heading = (page: Page, text: string) => page.waitForSelector(`h1::-p-text(${text})`);

test("Firefox signs in and approves a transfer", async (t) => {
  const server = await bank(t);
  const { link, outcome } = await transfer(t, server, "auto");
  const page = await open(t, link);
  await press(page, "Sign in");
  assert.deepEqual(await page.$eval("dd", drawn), [TRANSFER.amount]);
  const expiry = await (await page.$("iframe"))?.contentFrame();
  assert.match((await expiry?.$eval("p", (line) => line.textContent)) ?? "", /^This link expires in/);
  await press(page, "Approve");
  assert.equal((await outcome).isError, false);
  await heading(page, "Carried out");
  assert.deepEqual(await transfersMade(server), [TRANSFER]);
});

test("Firefox connects an account, past a mistake and a further question", async (t) => {
  const server = await bank(t);
  const { link, outcome } = await connectAccount(t, server, "auto", () => {});
  const page = await open(t, link);
  await press(page, "Sign in");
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
  const page = await open(t, stalled.link);
  for (const button of ["Sign in", "Approve", "Take my answer back"]) await press(page, button);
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

test("Firefox reorders no code and no figure", async (t) => {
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
