// What an approval draws, for ordinary values and for the most awkward.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { assertHeading, assertUsable, press, SCREENS, shown } from "../support/browser.ts";
import { DIRECTIONS, drawn } from "../support/drawn.ts";
import { approval } from "../support/showcase.ts";

const values = (page: Page) => page.locator("dd:not(:has(dl))");
const numbered = (items: unknown[]) => Object.fromEntries(items.map((item, at) => [`#${at}`, item]));

test("each line is set by Unicode's algorithm, and can be shown in stored order", async (t) => {
  const { page } = await approval(t, "Run a script", numbered(DIRECTIONS.map(([text]) => text)));
  for (const [at, [, lines]] of DIRECTIONS.entries()) {
    assert.deepEqual(await values(page).nth(at).locator(".text, .block").evaluate(drawn), lines);
  }
  await assertUsable(page, "directions");
  await page.getByLabel("in the order in which it is stored").check();
  for (const [at, [text]] of DIRECTIONS.entries()) {
    assert.deepEqual(await values(page).nth(at).locator(".text, .block").evaluate(drawn), text.split("\n"));
  }
});

test("the signs after a Hebrew comment are the same pixels as after an English one", async (t) => {
  const sign = async (comment: string) => {
    const { page } = await approval(t, "Run", { sql: `-- ${comment}\n<\n(100 - 5);` });
    return page.locator(".code [data-line]").nth(1).screenshot();
  };
  assert.ok((await sign("ניקוי")).equals(await sign("clean")));
});

test("keys that may be data stay as they are", async (t) => {
  const grant = { john_smith: 1, johnSmith: 2, a1b2c3d4: 3 };
  const { page } = await approval(t, "Grant access", {
    valid_until: "Friday",
    grant,
    only: { john_smith: 1 },
  });
  const keys = ["Valid until", "Grant", ...Object.keys(grant), "Only", "john_smith"];
  assert.deepEqual(await page.locator("dt").allInnerTexts(), keys);
  for (const outermost of [grant, { a1b2c3d4: 1, admin: 2 }]) {
    const { page } = await approval(t, "Grant access", outermost);
    assert.deepEqual(await page.locator("dt").allInnerTexts(), Object.keys(outermost));
  }
});

test("an ordinary email reads as one, with nothing spelled out", async (t) => {
  const body = [
    "Hello,",
    "",
    "The figures are at https://example.com/report?year=2027 and in the table below; see page 2.",
    "\tMarch\t1,250.00",
    "    April is still open",
    "",
    "> Could you send them? <ops@example.com>",
    "--",
    "Bob Smith | Head of Sales",
    "Prix\u00A0: 12\u00A0€\u00A0;",
    "Thanks 👩‍👩‍👧 👍🏽 ❤️ 1️⃣ 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
  ];
  const names = ["علی\u200Cرضا", "क्\u200Dष", "葛\u{E0100}城", "Prix\u00A0: 5\u202F€", "5 μs", "Привет"];
  const fields = {
    to: ["ops@example.com", "billing@example.com"],
    subject: "Figures",
    body: body.join("\n"),
    names,
  };
  const { page } = await approval(t, "Send an email", fields);
  assert.equal(await page.locator(".mark-hidden, .mark-direction, .mark-lookalike, .code").count(), 0);
  assert.deepEqual(await page.locator(".block [data-line]").allTextContents(), body);
  const lines = await page.locator(".block").evaluate(drawn);
  assert.ok(lines.includes("\tMarch\t1,250.00") && lines.includes("    April is still open"));
  await assertUsable(page, "email");
});

test("what could deceive is spelled out and explained, and markup is text", async (t) => {
  const markup = '<img src=x> &amp; </dd><script>x="1"</script>';
  const cases = {
    "report\u202Efdp.exe": "reportU+202Efdp.exe",
    "a\u0000b\u001B[2J\rc\u200Bd": "aU+0000bU+001B[2JU+000DcU+200Bd",
    "ad\u200Cmin\u200D \uFE0F": "adU+200CminU+200D U+FE0F",
    "🏴\u{E0068}\u{E0069}": "🏴U+E0068U+E0069",
    " /tmp/a b\u00A0": "␣/tmp/a bU+00A0",
    "pаy.example": "pаy.example",
  };
  const word = "W".repeat(400);
  const fields = { [markup]: markup, "path ": word, ...numbered(Object.keys(cases)) };
  const { page, result } = await approval(t, "Pay <b>now</b>\u202E", fields);
  await assertHeading(page, "Pay <b>now</b>U+202E");
  assert.deepEqual((await shown(page)).slice(0, 4), [markup, `1 line\n\n${markup}`, "path␣", word]);
  for (const [at, expected] of Object.values(cases).entries()) {
    assert.deepEqual(
      await values(page)
        .nth(at + 2)
        .evaluate(drawn),
      [expected],
    );
  }
  assert.equal(await page.locator("dd .mark-lookalike").innerText(), "а");
  assert.equal(await page.locator(".legend").count(), 4);
  assert.equal(await page.locator("main :is(script, img, b)").count(), 0);
  await assertUsable(page, "awkward");
  await press(page, "Approve");
  assert.deepEqual(await result(), fields);
});

test("no two values look alike, whatever their types", async (t) => {
  const all = [
    1,
    "1",
    '"1"',
    "“1”",
    true,
    "true",
    "Yes",
    null,
    "null",
    "no value",
    [],
    {},
    "[]",
    "",
    " ",
    "␣",
    ...["\u200B", "U+200B", "a b", "a\u00A0b", "a\tb", "a  b", "é", "e\u0301", "a", "a\n", "a↵"],
    ...["alpha\nbeta", "alpha\nbeta\n", "alpha\r\nbeta", "alpha\nbeta\n\n", "a \\\nb", "a \\ \nb"],
  ];
  const { page } = await approval(t, "Store values", numbered(all));
  const pictures = new Set<string>();
  for (const value of await values(page).all()) pictures.add((await value.screenshot()).toString("hex"));
  assert.equal(pictures.size, all.length);
  await assertUsable(page, "types");
});

test("50 rows make a table with a count, in three screens of a phone", async (t) => {
  const row = (at: number) => ({ id: 1001 + at, name: `Item ${at + 1}`, price: `${at * 7}.50 EUR` });
  const rows = [...Array(50).keys()].map(row);
  const { page } = await approval(
    t,
    "Delete 50 rows",
    { table: "orders", rows },
    { viewport: SCREENS.phone },
  );
  assert.equal(await page.locator(".size").innerText(), "50 rows, 3 columns");
  const lines = await page.getByRole("table").evaluate(drawn);
  assert.deepEqual(lines, ["idnameprice", ...rows.map((row) => Object.values(row).join(""))]);
  const box = await page.getByRole("table").boundingBox();
  assert.ok(box && box.height < 3 * SCREENS.phone.height && box.x + box.width <= SCREENS.phone.width);
  await assertUsable(page, "rows");
});

test("a table tells a missing cell from null, and gives way to a list when rows mostly nest", async (t) => {
  const first = {
    sku: "A-1",
    supplier: "Example Supplies Ltd",
    account: "DE00 1234 5678 9012 3456 78",
    note: null,
  };
  const fields = {
    wide: [first, { sku: "B-2", supplier: "Example Parts", account: "DE00 8765 4321 0987 6543 21" }],
    nested: [{ sku: "A-1", tags: ["red", "large"] }, { parts: { left: 1 } }],
  };
  const { page } = await approval(t, "Place an order", fields);
  assert.deepEqual(await page.locator("td:last-child").allInnerTexts(), ["no value", "not given"]);
  assert.deepEqual(await page.locator(".size").allInnerTexts(), ["2 rows, 4 columns", "2 items", "2 items"]);
  await assertUsable(page, "lists");
});

test("50 rows of five columns are a table with every amount in sight on a phone, though a cell has a list", async (t) => {
  const row = (at: number) => ({
    invoice: `INV-${2000 + at}`,
    supplier: "Example Supplies",
    due: "2027-02-01",
    tags: at === 2 ? ["urgent", "disputed"] : "none",
    amount: `${at * 70}.50 EUR`,
  });
  const rows = [...Array(50).keys()].map(row);
  const { page } = await approval(t, "Pay 50 invoices", { rows }, { viewport: SCREENS.phone });
  assert.equal(await page.locator("tbody tr").count(), 50);
  const edges = await page
    .locator("td:last-child")
    .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().right));
  assert.ok(Math.max(...edges) <= SCREENS.phone.width);
  await assertUsable(page, "columns");
});

test("a diff marks the words that change, a last line break among them, and folds the rest", async (t) => {
  const same = [...Array(20).keys()].map((at) => `setting_${at} = true\n`).join("");
  const change = { $before: `port = 80\n${same}alpha\nbeta\n`, $after: `port = 8080\n${same}alpha\nbeta` };
  const { page } = await approval(t, "Edit a file", { path: "config.toml", change });
  assert.deepEqual(await page.locator("del, ins").allTextContents(), ["80", "8080", ""]);
  assert.ok(((await page.locator("del .mark-break").boundingBox())?.width ?? 0) > 4);
  assert.equal(await page.locator(".diff summary").innerText(), "15 unchanged lines");
  await assertUsable(page, "diff");
});

test("a space in a command is wide enough to see", async (t) => {
  const { page } = await approval(t, "Run", { one: "rm -rf ./build /", other: "rm -rf ./build/" });
  const [spaced = 0, joined = 0] = await page
    .locator("dd .text")
    .evaluateAll((texts) => texts.map((text) => text.getBoundingClientRect().width));
  assert.ok(spaced - joined > 7);
});

test("a script and a patch are blocks with numbered lines, and a wrapped comment hangs under its own", async (t) => {
  const sql = [
    "-- Remove the accounts that were never confirmed, but keep all others WHERE confirmed = 1",
    "DELETE FROM accounts",
    "  WHERE created < '2026-01-01';",
  ];
  const diff = "--- a/config.toml\n+++ b/config.toml\n@@ -1,2 +1,2 @@\n [server]\n-port = 80\n+port = 8080\n";
  const { page } = await approval(
    t,
    "Apply a migration",
    { sql: sql.join("\n"), diff },
    { viewport: SCREENS.phone },
  );
  assert.deepEqual(await page.locator(".size").allInnerTexts(), ["3 lines", "6 lines"]);
  const [start = 0, ...wrapped] = await page
    .locator(".code [data-line]")
    .first()
    .evaluate((line) => {
      const range = new Range();
      range.selectNodeContents(line);
      return [...range.getClientRects()].map(({ x }) => x);
    });
  assert.ok(wrapped.length > 0 && wrapped.every((x) => x > start + 10));
  const colour = (text: string) =>
    page.getByText(text, { exact: true }).evaluate((line) => getComputedStyle(line).backgroundColor);
  assert.equal(new Set(await Promise.all(["[server]", "-port = 80", "+port = 8080"].map(colour))).size, 3);
  await assertUsable(page, "code");
});

test("the deepest value is still readable on a phone", async (t) => {
  let fields: object = { amount: "120.00 EUR" };
  for (let depth = 0; depth < 15; depth++) fields = { inner: { list: [fields] } };
  const { page } = await approval(t, "Apply nested settings", fields, { viewport: SCREENS.phone });
  assert.deepEqual(await page.getByText("120.00 EUR").evaluate(drawn), ["120.00 EUR"]);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("stacked accents cannot paint over another field", async (t) => {
  const amountBeside = async (note: string) => {
    const { page } = await approval(t, "Pay", { amount: "120.00 EUR", note });
    return page.locator("dl > div").first().screenshot();
  };
  assert.ok((await amountBeside("ooo")).equals(await amountBeside(`o${"\u0302".repeat(20)}`.repeat(3))));
});
