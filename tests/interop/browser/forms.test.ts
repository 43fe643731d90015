// Every kind of field, as people type and paste, on pages with a host's logo and stylesheet.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { assertHeading, assertUsable, press, SCREENS, submit } from "../support/browser.ts";
import { MODES, REVISIONS } from "../support/clients.ts";
import { open } from "../support/showcase.ts";

const VALID = {
  Name: "shop",
  "Deploy token": "0123456789",
  Contact: " ops@example.com ",
  Webhook: " https://example.com/hook?a=1&b=2 ",
  "Last day": "2028-02-29",
  "Starts at": "2027-03-14T18:30",
  Replicas: " 3 ",
  Budget: " .5",
};

const READ = {
  name: "shop",
  token_length: 10,
  contact: "ops@example.com",
  webhook: "https://example.com/hook?a=1&b=2",
  last_day: "2028-02-29",
  starts_at: "2027-03-14T13:00:00Z",
  replicas: 3,
  budget: 0.5,
  send_alerts: false,
  public: true,
  region: "Asia",
  backups: ["Europe", "Americas"],
  note: null,
};

async function type(page: Page, texts: Partial<typeof VALID>): Promise<void> {
  for (const [label, text] of Object.entries(texts)) await page.getByLabel(label, { exact: true }).fill(text);
}

async function fillIn(page: Page): Promise<void> {
  await type(page, VALID);
  await page.getByLabel("Time zone").selectOption("Asia/Kolkata");
  await page.getByLabel("Send alerts").uncheck();
  await page.getByLabel("Region").selectOption("Asia & <Pacific>");
  for (const box of ["Public", "Europe", "Americas"]) await page.getByRole("checkbox", { name: box }).check();
}

/** The errors that a screen reader would give with their fields. */
function errors(page: Page): Promise<string[]> {
  return page.locator(".field:has(.error)").evaluateAll((fields) =>
    fields.map((field) => {
      const notes = (field.querySelector("[aria-invalid]") ?? field).getAttribute("aria-describedby");
      return document.querySelector(`#${notes} .error`)?.textContent ?? "";
    }),
  );
}

const focused = (page: Page) => page.locator(":focus");

for (const mode of MODES) {
  test(`every kind of field reaches the handler as it was meant, on ${REVISIONS[mode]}`, async (t) => {
    const { page, result } = await open(t, "deploy", { mode });
    await fillIn(page);
    await page.getByLabel("Note").fill("first\nsecond");
    await press(page, "Send");
    assert.deepEqual(await result(), { ...READ, note: "first\nsecond" });
  });
}

test("a form shows its defaults, its limits and the host's look, and needs no input to be denied", async (t) => {
  const { page } = await open(t, "deploy");
  assert.equal(await page.getByLabel("Replicas").inputValue(), "2");
  assert.ok(await page.getByLabel("Send alerts").isChecked());
  assert.equal(await page.getByLabel("Time zone").inputValue(), "");
  assert.deepEqual(await page.locator(".hint:visible").allInnerTexts(), [
    "One word, such as <b>shop</b>",
    "At least 8 characters.",
    "From 1 to 12.",
    "At least 0.",
    "Choose at least 1.",
    "At most 500 characters.",
  ]);
  assert.equal(await page.getByLabel("Replicas").getAttribute("inputmode"), "numeric");
  assert.equal(await page.getByLabel("Budget").getAttribute("inputmode"), "decimal");
  assert.equal(await page.getByRole("banner").innerText(), "Showcase <&> Co");
  assert.ok(await page.locator("header img").evaluate((logo: HTMLImageElement) => logo.naturalWidth > 0));
  const color = await page.locator(".primary").evaluate((button) => getComputedStyle(button).backgroundColor);
  assert.equal(color, "rgb(15, 118, 110)");
  await assertUsable(page, "form");
  await press(page, "Deny");
  await assertHeading(page, "Denied");
});

test("a visitor whose time zone the host knows gets it suggested, and the expiry on their own clock", async (t) => {
  const { page } = await open(t, "deploy", { extraHTTPHeaders: { "time-zone": "America/New_York" } });
  assert.equal(await page.getByLabel("Time zone").inputValue(), "America/New_York");
  const expiry = await page.getByRole("timer").innerText();
  assert.match(expiry, /^This link expires in \d+ minutes\. That is at \d\d:\d\d \(New York\)\.$/);
});

test("errors name their causes beside their fields, and what was typed stays", async (t) => {
  const { page, result } = await open(t, "deploy");
  await fillIn(page);
  const wrong = {
    Name: '"><b> x',
    Contact: "ops",
    Webhook: "localhost:3000",
    Replicas: "13",
    Budget: "lots",
  };
  await type(page, wrong);
  await page.getByLabel("Last day").clear();
  await page.getByLabel("Last day").pressSequentially("031427");
  await page.getByLabel("Time zone").selectOption("");
  await press(page, "Send");
  assert.deepEqual(await errors(page), [
    "Name must be one word.",
    "Contact must be an email address, such as name@example.com.",
    "Webhook must start with https:// or the like.",
    "Last day needs a year of four digits, such as 2027.",
    "Starts at needs a time zone. Choose a city that has your time.",
    "Replicas must be at most 12.",
    "Budget must be a number.",
  ]);
  assert.equal(await page.getByLabel("Name").inputValue(), wrong.Name);
  assert.equal(await page.getByLabel("Time zone").getAttribute("aria-invalid"), "true");
  assert.equal(await page.getByLabel("Starts at").getAttribute("aria-invalid"), null);
  await assertUsable(page, "form-errors");

  const { "Starts at": _time, "Deploy token": _kept, ...retyped } = VALID;
  await type(page, retyped);
  await page.getByLabel("Time zone").selectOption("Asia/Kolkata");
  await press(page, "Send");
  assert.deepEqual(await result(), READ);
});

test("full-width digits, a decimal comma and what a paste brings along give the value that was meant", async (t) => {
  const { page, result } = await open(t, "deploy");
  await fillIn(page);
  await type(page, {
    Contact: "Operations <ops@exam\u200Bple.com>",
    Webhook: "\u200Bhttps://example.com/Köln",
    Replicas: "３",
    Budget: "0,5",
  });
  await press(page, "Send");
  assert.deepEqual(await result(), { ...READ, webhook: "https://example.com/K%C3%B6ln" });
});

test("a number or a time that can be read in two ways is offered in both", async (t) => {
  const { page, result } = await open(t, "deploy");
  await fillIn(page);
  await type(page, { Budget: "2.500", "Starts at": "2027-10-31T02:30" });
  await page.getByLabel("Time zone").selectOption("Europe/Berlin");
  await press(page, "Send");
  assert.deepEqual(await page.locator(".readings label").allInnerTexts(), [
    ...["The first time (UTC+02:00)", "The second time (UTC+01:00)"],
    ...["2500", "2.5"],
  ]);
  await assertUsable(page, "form-readings");
  await page.getByLabel("The second time").check();
  await page.getByLabel("2500").check();
  await press(page, "Send");
  assert.deepEqual(await result(), { ...READ, budget: 2500, starts_at: "2027-10-31T01:30:00Z" });
});

test("an untouched form names each field that is required", async (t) => {
  const { page } = await open(t, "deploy");
  await press(page, "Send");
  const required = [
    "Name",
    "Deploy token",
    "Contact",
    "Webhook",
    "Last day",
    "Starts at",
    "Budget",
    "Region",
  ];
  assert.deepEqual(await errors(page), [
    ...required.map((label) => `${label} is required.`),
    "Backups needs at least 1 option.",
  ]);
  await page.getByRole("link", { name: "Region is required." }).click();
  assert.equal(await focused(page).getAttribute("name"), "field.region");
  await assertUsable(page, "form-blank");
});

test("a rule across fields brings its field onto a phone's screen with the focus, or else its message", async (t) => {
  const { page } = await open(t, "deploy", { viewport: SCREENS.phone });
  const isOnScreen = (element: Element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  };
  await fillIn(page);
  await type(page, { Budget: "0" });
  await press(page, "Send");
  assert.deepEqual(await errors(page), ["Budget must be at least 0.1 for each replica."]);
  assert.equal(await focused(page).getAttribute("name"), "field.budget");
  assert.ok(
    (await focused(page).evaluate(isOnScreen)) && (await page.locator(".error").evaluate(isOnScreen)),
  );

  await type(page, { ...VALID, Name: "internal" });
  await press(page, "Send");
  assert.match(await focused(page).innerText(), /An internal deployment cannot be public\./);
});

test("Tab visits every control in order, and Enter in a field sends the form", async (t) => {
  const { page, result } = await open(t, "deploy");
  const controls = page.locator(":is(input, select, textarea, button, summary):visible");
  const visited = new Set<number>();
  // A date takes several presses.
  for (let presses = 0; presses < 60 && visited.size < (await controls.count()); presses++) {
    await page.keyboard.press("Tab");
    visited.add(await controls.evaluateAll((all) => all.findIndex((one) => one.matches(":focus-within"))));
  }
  assert.deepEqual([...visited], [...Array(await controls.count()).keys()]);
  await fillIn(page);
  await submit(page, () => page.getByLabel("Budget").press("Enter"));
  assert.deepEqual(await result(), READ);
});

test("a line loses the spaces around it, and an address is encoded or gets its cause", async (t) => {
  for (const Name of ["shop ", "shop\u3000"]) {
    const { page, result } = await open(t, "deploy");
    await fillIn(page);
    await type(page, { Name, Webhook: "user:pass@example.com/hook" });
    await press(page, "Send");
    assert.deepEqual(await errors(page), ["Webhook must start with https:// or the like."]);
    await type(page, { Webhook: "https://example.com/hook?ids[]=1" });
    await press(page, "Send");
    assert.deepEqual(await result(), { ...READ, webhook: "https://example.com/hook?ids%5B%5D=1" });
  }
});

test("a time zone has a name and an offset that cannot be mistaken, and the browser's own is first", async (t) => {
  const { page } = await open(t, "deploy");
  const zones = await page.getByLabel("Time zone").locator("option").allTextContents();
  assert.equal(zones[1], "Auckland (UTC+12:00/+13:00)");
  assert.deepEqual(zones.filter((zone) => /San Juan|Puerto Rico/.test(zone)).toSorted(), [
    "Puerto Rico (UTC−04:00)",
    "San Juan, Argentina (UTC−03:00)",
  ]);
});

test("a long list of boxes can be ticked all at once", async (t) => {
  const { page, result } = await open(t, "tick");
  await page.getByLabel("Select all").check();
  await page.getByLabel("report-2.pdf").uncheck();
  assert.ok(!(await page.getByLabel("Select all").isChecked()));
  await assertUsable(page, "select-all");
  await press(page, "Send");
  assert.equal((await result()).length, 7);
});
