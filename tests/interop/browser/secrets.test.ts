// Secrets as people paste them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium, type Page } from "playwright-core";
import { connectAccount } from "../support/bank.ts";
import { assertUsable, LAUNCH, press } from "../support/browser.ts";
import { bank, scratch } from "../support/servers.ts";
import { open } from "../support/showcase.ts";

const PEM = "-----BEGIN EXAMPLE KEY-----\nbm90IGEga2V5\n-----END EXAMPLE KEY-----\n";
const BLANK = { passphrase: null, private_key: null, port: 22 };

async function paste(page: Page, label: string, text: string): Promise<void> {
  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.getByRole("main").getByLabel(label).press("ControlOrMeta+v");
}

test("a secret loses what is unseen around it unless its field opts out, and a key keeps its lines", async (t) => {
  const { page, result } = await open(t, "secrets");
  await paste(page, "API key", "        ");
  await press(page, "Send");
  assert.equal(await page.locator(".error").innerText(), "API key is required.");
  await paste(page, "API key", "\t sk-ab\u200B\u00A0");
  await paste(page, "Passphrase", " two words ");
  await paste(page, "Private key", ` ${PEM}`);
  await assertUsable(page, "secrets");
  await press(page, "Send");
  assert.deepEqual(await result(), {
    api_key: "sk-ab",
    passphrase: " two words ",
    private_key: PEM,
    port: 22,
  });
});

test("a key of several lines that is pasted into a box of one gets a larger box", async (t) => {
  const { page, result } = await open(t, "secrets");
  await paste(page, "API key", PEM);
  await press(page, "Send");
  assert.match(await page.locator(".error").innerText(), /has several lines/);
  await paste(page, "API key", PEM);
  await press(page, "Send");
  assert.deepEqual(await result(), { ...BLANK, api_key: PEM });
});

test("a valid secret outlasts another field's mistakes without coming back, and an optional one can be dropped", async (t) => {
  const { page, result } = await open(t, "secrets");
  await paste(page, "API key", "sk-KEPT");
  await paste(page, "Passphrase", "DROPPED");
  for (const port of ["0", "none"]) {
    await page.getByLabel("Port").fill(port);
    await press(page, "Send");
    assert.equal(await page.locator(".kept:visible").count(), 2);
    assert.doesNotMatch(await page.content(), /KEPT|DROPPED/);
  }
  await assertUsable(page, "secrets-kept");
  await page.getByLabel("Use what I entered before").uncheck();
  await page.getByLabel("Port").fill("22");
  await press(page, "Send");
  assert.deepEqual(await result(), { ...BLANK, api_key: "sk-KEPT" });
});

test("a kept secret outlasts a stray line break in its box", async (t) => {
  const { page, result } = await open(t, "secrets");
  await paste(page, "Private key", PEM);
  await press(page, "Send");
  await paste(page, "API key", "sk-1");
  await page.getByRole("textbox", { name: "Private key" }).press("Enter");
  await press(page, "Send");
  assert.deepEqual(await result(), { ...BLANK, api_key: "sk-1", private_key: PEM });
});

test("a key that was wrapped over two lines gets the cause, and a space passes if it is meant", async (t) => {
  const { page, result } = await open(t, "secrets");
  await paste(page, "API key", "sk-first\nsecond");
  await press(page, "Send");
  assert.match(await page.locator(".error").innerText(), /wrapped over two lines/);
  await page.locator("[type=password]").first().fill("two words");
  await page.getByLabel("The space belongs there").check();
  await press(page, "Send");
  assert.equal((await result()).api_key, "two words");
});

test("a login that the browser has saved for this origin stays out of a secret's box", async (t) => {
  const { link } = await connectAccount(t, await bank(t), "auto", () => {});
  const options = { ...LAUNCH, ignoreDefaultArgs: ["--enable-automation"] };
  const profile = await chromium.launchPersistentContext(scratch(), options);
  try {
    await profile.addCookies([{ name: "demo_user", value: "demo", url: new URL(link).origin }]);
    const page = await profile.newPage();
    await page.goto("chrome://password-manager/");
    const login = {
      url: link,
      username: "demo",
      password: "saved-password",
      note: "",
      useAccountStore: false,
    };
    await page.evaluate(`chrome.passwordsPrivate.addPassword(${JSON.stringify(login)})`);
    await page.getByText("127.0.0.1").first().waitFor();

    // The same page with `autocomplete="off"` shows that this browser does fill, and how long that takes.
    const control = await profile.newPage();
    await control.route(link, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: (await response.text()).replaceAll("new-password", "off") });
    });
    await page.goto(link);
    await control.goto(link);
    await control.locator("[type=password]:autofill").first().waitFor();
    assert.equal(await page.locator(":autofill").count(), 0);
  } finally {
    await profile.close();
  }
});
