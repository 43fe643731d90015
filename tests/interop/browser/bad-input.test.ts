// What the pages refuse. Nothing here changes the request, which its own person can still deny afterwards.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { DatabaseSync } from "node:sqlite";
import { type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import { openAs, TRANSFER, transfer, transfersMade } from "../support/bank.ts";
import { assertHeading, assertUsable, navigate, newTab, press } from "../support/browser.ts";
import { MODES, type Mode, REVISIONS } from "../support/clients.ts";
import { bank, scratch } from "../support/servers.ts";

interface Scene {
  t: TestContext;
  /** The request's own person, who has it open. */
  page: Page;
  link: string;
}

const token = (page: Page) => page.locator("[name=token]").first();

async function approveWithToken(page: Page, value: string): Promise<void> {
  await token(page).evaluate((input: HTMLInputElement, value) => input.setAttribute("value", value), value);
  await press(page, "Approve");
}

/** Shows `html` from another port: another origin, whose requests still carry the login's cookie. */
async function visitElsewhere(t: TestContext, page: Page, html: string): Promise<void> {
  const site = createServer((_, response) => response.setHeader("content-type", "text/html").end(html));
  t.after(() => site.close().closeAllConnections());
  await once(site.listen(0, "127.0.0.1"), "listening");
  await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
}

/** Each case gives the heading that it must end on, and the steps that lead there. */
const CASES: Record<string, [string, (scene: Scene) => Promise<unknown>]> = {
  "another user's visit": [
    "This link is for another account",
    async ({ page, link }) => {
      await page.context().clearCookies();
      await page.goto(link);
      await page.getByLabel("User").fill("other");
      await press(page, "Sign in");
    },
  ],
  "another user's approval with the right token": [
    "This link is for another account",
    async ({ page, link }) => {
      await page.context().addCookies([{ name: "demo_user", value: "other", url: new URL(link).origin }]);
      await press(page, "Approve");
    },
  ],
  "an approval after signing out": [
    "You have been signed out",
    async ({ page }) => {
      await page.context().clearCookies();
      await press(page, "Approve");
    },
  ],
  "a missing token": [
    "That did not come from this page",
    async ({ page }) => {
      await token(page).evaluate((input) => input.remove());
      await press(page, "Approve");
    },
  ],
  "a cut token": [
    "That did not come from this page",
    async ({ page }) => approveWithToken(page, (await token(page).inputValue()).slice(0, -4)),
  ],
  "another origin's form with the right token": [
    "That did not come from this page",
    async ({ t, page, link }) => {
      const fields = await token(page).evaluate((input) => input.outerHTML);
      const button = '<button name="decision" value="approve">Go</button>';
      await visitElsewhere(t, page, `<form method="post" action="${link}">${fields}${button}</form>`);
      await press(page, "Go");
    },
  ],
  "an oversized body": ["That is too long", ({ page }) => approveWithToken(page, "x".repeat(300_000))],
  "a link that was cut short": ["This link is not known", ({ page, link }) => page.goto(link.slice(0, -5))],
};

/** Without scripts, the page is all that the server has sent in answer. */
async function scene(t: TestContext, mode: Mode, javaScriptEnabled = false) {
  const database = `${scratch()}/bank.db`;
  const server = await bank(t, { database: `sqlite:${database}?mode=rwc` });
  const { link, outcome } = await transfer(t, server, mode);
  return { server, database, link, outcome, page: await openAs(t, link, "demo", { javaScriptEnabled }) };
}

for (const mode of MODES) {
  test(`bad input leaves a request on ${REVISIONS[mode]} as it was`, async (t) => {
    const { server, outcome, page, link } = await scene(t, mode);
    const session = await page.context().cookies();
    for (const [input, [heading, steps]] of Object.entries(CASES)) {
      await t.test(`${input} shows no field and decides nothing`, async (t) => {
        await steps({ t, page, link });
        assert.ok(!(await page.content()).includes(TRANSFER.amount));
        await assertHeading(page, heading);
        await page.context().addCookies(session);
        await page.goto(link);
        await assertHeading(page, "Send a bank transfer");
      });
    }
    await press(page, "Deny");
    assert.match((await outcome).text, /denied/);
    assert.deepEqual(await transfersMade(server), []);
  });
}

test("another origin cannot frame a page", async (t) => {
  const { page, link } = await scene(t, "auto", true);
  const refused = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await visitElsewhere(t, page, `<iframe src="${link}"></iframe>`);
  await refused;
  assert.equal(await page.frameLocator("iframe").locator("dl").count(), 0);
});

test("a store that is down approves nothing, and its dead end leads back to the request", async (t) => {
  const { page, database } = await scene(t, "auto", true);
  const store = new DatabaseSync(database, { timeout: 60_000 });
  t.after(() => store.close());
  store.exec("ALTER TABLE elicit_records RENAME TO away");
  await press(page, "Approve");
  store.exec("ALTER TABLE away RENAME TO elicit_records");
  await assertHeading(page, "Something went wrong on our side");
  await assertUsable(page, "unavailable");
  await navigate(page, () => page.getByRole("link", { name: "Open the request again" }).click());
  await assertHeading(page, "Send a bank transfer");
});

test("someone who opens another account's link can switch accounts and come back", async (t) => {
  const { link } = await transfer(t, await bank(t), "auto");
  const page = await openAs(t, link, "other");
  await navigate(page, () => page.getByRole("link", { name: "Switch account" }).click());
  await page.getByLabel("User").fill("no such user");
  await press(page, "Sign in");
  assert.equal(await page.getByRole("alert").innerText(), "A user name has only letters and digits.");
  await assertUsable(page, "login-error");
  await press(page, "Sign in");
  await assertHeading(page, "Send a bank transfer");

  await page.goto(new URL(`/login?return_to=${link}`, link).href);
  await press(page, "Sign out");
  await assertHeading(page, "Demo login");
  assert.deepEqual(await page.context().cookies(), []);
  await press(page, "Sign in");
  assert.equal(page.url(), link);
});

test("a link with a slash after it works", async (t) => {
  const { link, outcome } = await transfer(t, await bank(t), "auto");
  await press(await openAs(t, `${link}/`), "Approve");
  assert.equal((await outcome).isError, false);
});

test("the demo login returns only to the pages", async (t) => {
  const { origin } = await bank(t);
  const page = await newTab(t);
  await page.goto(`${origin}/login?return_to=${origin}/mcp`);
  await press(page, "Sign in");
  assert.equal(new URL(page.url()).pathname, "/login");
  assert.deepEqual(await page.context().cookies(), []);
});
