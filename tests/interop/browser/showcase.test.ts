// Every kind of field, and the most awkward values, on pages with a host's logo and stylesheet.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import { assertHeading, assertUsable, navigate, newTab, press, shown } from "../support/browser.ts";
import { MODES, type Mode, REVISIONS } from "../support/clients.ts";
import { untilLink } from "../support/links.ts";
import { fixtures } from "../support/servers.ts";

async function open(t: TestContext, mode: Mode, tool: string, args: Record<string, unknown> = {}) {
  const server = `${(await fixtures(t)).origin}/showcase`;
  // The browser's zone is far from UTC, so that guessing either would show.
  const page = await newTab(t, { timezoneId: "Pacific/Auckland", locale: "en-US" });
  const { link, outcome } = await untilLink(t, { mode, server, tool, arguments: args });
  await page.goto(link);
  return { page, result: async () => JSON.parse((await outcome).text) };
}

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
  await page.getByLabel("Time zone").selectOption("UTC+05:30");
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

for (const mode of MODES) {
  test(`every kind of field reaches the handler as it was meant, on ${REVISIONS[mode]}`, async (t) => {
    const { page, result } = await open(t, mode, "deploy");
    await fillIn(page);
    await press(page, "Send");
    await assertHeading(page, "Sent");
    assert.deepEqual(await result(), READ);
  });
}

test("a form shows its defaults and the host's name, logo and colours, and needs no input to be denied", async (t) => {
  const { page } = await open(t, "auto", "deploy");
  assert.equal(await page.getByLabel("Replicas").inputValue(), "2");
  assert.ok(await page.getByLabel("Send alerts").isChecked());
  assert.equal(await page.getByLabel("Time zone").inputValue(), "");
  assert.equal(await page.getByRole("banner").innerText(), "Showcase <&> Co");
  assert.ok(await page.locator("header img").evaluate((logo: HTMLImageElement) => logo.naturalWidth > 0));
  const color = await page.locator(".primary").evaluate((button) => getComputedStyle(button).backgroundColor);
  assert.equal(color, "rgb(15, 118, 110)");
  await assertUsable(page, "form");
  await press(page, "Deny");
  await assertHeading(page, "Denied");
});

test("errors stand beside their fields, and all but the secret is kept for the next try", async (t) => {
  const { page, result } = await open(t, "auto", "deploy");
  await fillIn(page);
  const wrong = { Name: '"><b> x', Contact: "ops", Webhook: "example.com", Replicas: "13", Budget: "1,5" };
  await type(page, wrong);
  await page.getByLabel("Time zone").selectOption("");
  await press(page, "Send");
  assert.deepEqual(await errors(page), [
    "Name must be one word.",
    "Contact must be an email address, such as name@example.com.",
    "Webhook must be a full address with no spaces or non-ASCII letters, such as https://example.com/page.",
    "Choose the time zone.",
    "Replicas must be at most 12.",
    "Budget must be a number, with a point for decimals and no separators.",
  ]);
  assert.equal(await page.getByLabel("Name").inputValue(), wrong.Name);
  assert.equal(await page.getByLabel("Deploy token").inputValue(), "");
  assert.equal(await page.getByText("Enter this again").count(), 1);
  assert.equal(await page.getByLabel("Time zone").getAttribute("aria-invalid"), "true");
  assert.equal(await page.getByLabel("Starts at").getAttribute("aria-invalid"), null);
  await assertUsable(page, "form-errors");

  const { "Last day": _day, "Starts at": _time, ...retyped } = VALID;
  await type(page, retyped);
  await page.getByLabel("Time zone").selectOption("UTC+05:30");
  await press(page, "Send");
  assert.deepEqual(await result(), READ);
});

test("an untouched form names each field that is required", async (t) => {
  const { page } = await open(t, "auto", "deploy");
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
  assert.equal(await page.getByText("Enter this again").count(), 0);
  await assertUsable(page, "form-blank");
});

test("a rule across fields is shown above the form", async (t) => {
  const { page } = await open(t, "auto", "deploy");
  await fillIn(page);
  await type(page, { Budget: "0" });
  await press(page, "Send");
  assert.match(await page.getByRole("alert").innerText(), /the budget must be at least 0.1 for each replica/);
});

test("Tab visits every control in order, and Enter in a field sends the form", async (t) => {
  const { page, result } = await open(t, "auto", "deploy");
  const controls = page.locator("input:visible, select, button");
  const visited = new Set<number>();
  // A date takes several presses.
  for (let presses = 0; presses < 60 && visited.size < (await controls.count()); presses++) {
    await page.keyboard.press("Tab");
    visited.add(await controls.evaluateAll((all) => all.findIndex((one) => one.matches(":focus-within"))));
  }
  assert.deepEqual([...visited], [...Array(await controls.count()).keys()]);
  await fillIn(page);
  await navigate(page, () => page.getByLabel("Budget").press("Enter"));
  assert.deepEqual(await result(), READ);
});

test("markup, controls and bidirectional marks are shown as text, and nothing is cut short", async (t) => {
  const markup = '<script>document.title = "ran"</script><img src=x> &amp; </dd>';
  const [word, prose] = ["W".repeat(400), "A long line that goes on. ".repeat(20).trim()];
  const fields = {
    [markup]: markup,
    file_name: "report\u202Efdp.exe",
    controls: "a\u0000b\u001B[2J\tc\u200Bd\nsecond line",
    greeting: "שלום 120 EUR",
    "path ": " /tmp/a b\u00A0",
    blank: " ",
    [word]: word,
    prose,
    items: [{ sku: "A-1", count: 2, tags: ["red", "large"] }, -0.5, true, null, "", [], {}],
  };
  const { page, result } = await open(t, "auto", "approve", { action: "Pay <b>now</b>\u202E", fields });
  await assertHeading(page, "Pay <b>now</b>[U+202E]");
  assert.deepEqual(await shown(page), [
    ...[markup, markup],
    ...["File name", "report[U+202E]fdp.exe"],
    ...["Controls", "a[U+0000]b[U+001B][2J[U+0009]c[U+200B]d↵\nsecond line"],
    ...["Greeting", fields.greeting, "path[U+0020]", "[U+0020]/tmp/a b[U+00A0]", "Blank", "[U+0020]"],
    ...[word, word, "Prose", prose],
    ...["Items", "1", "Sku", "A-1", "Count", "2", "Tags", "1", "red", "2", "large"],
    ...["2", "-0.5", "3", "Yes", "4", "none", "5", "empty", "6", "none", "7", "none"],
  ]);
  assert.equal(await page.locator("main :is(script, img, b)").count(), 0);
  await assertUsable(page, "awkward");
  await press(page, "Approve");
  assert.deepEqual(await result(), fields);
});

test("the deepest value is still readable on a phone", async (t) => {
  let fields: object = { amount: "120.00 EUR" };
  for (let depth = 0; depth < 30; depth++) fields = { inner: fields };
  const { page } = await open(t, "auto", "approve", { action: "Apply nested settings", fields });
  await assertUsable(page, "deep");
  await page.setViewportSize({ width: 320, height: 640 });
  assert.equal(await page.getByText("120.00 EUR").evaluate((value) => value.getClientRects().length), 1);
});

test("stacked accents cannot paint over another field", async (t) => {
  const amountBeside = async (note: string) => {
    const fields = { amount: "120.00 EUR", note };
    const { page } = await open(t, "auto", "approve", { action: "Pay", fields });
    return page.locator("dl > div").first().screenshot();
  };
  const [plain, stacked] = [
    await amountBeside("ooo"),
    await amountBeside(`o${"\u0302".repeat(20)}`.repeat(3)),
  ];
  assert.ok(plain.equals(stacked));
});
