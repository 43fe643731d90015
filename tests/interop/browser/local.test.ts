// The `local-server` example: a client that declares nothing, and Chromium as the browser that the server opens.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, get, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { assertHeading, assertUsable, newTab, press } from "../support/browser.ts";
import { connect, enter, launcher } from "../support/local.ts";

const WRITE = "CREATE TABLE notes (text);\nINSERT INTO notes VALUES ('first');";

test("a call goes to a written row with no login, and a secret stays out of the client", async (t) => {
  const [browser, page] = [launcher(), await newTab(t)];
  const { call, heard } = await connect(t, "local-server", { BROWSER: browser.program });
  const written = call("run_sql", { sql: WRITE });
  await page.goto(await browser.next());
  assert.match(await page.locator("main").innerText(), /INSERT INTO notes VALUES \('first'\)/);
  await press(page, "Approve");
  assert.equal(await written, "Done. Rows changed: 1");
  assert.deepEqual(JSON.parse(await call("run_sql", { sql: "SELECT * FROM notes" })).rows, [["first"]]);

  const connected = call("connect");
  await page.getByLabel("API key").fill("sk-SECRET");
  await press(page, "Send");
  assert.match(await connected, /^Connected/);
  assert.equal(browser.all().length, 1);
  assert.doesNotMatch(heard.join(), /SECRET|not MCP|[0-9a-f]{64}/);
});

test("whatever is not one query needs an approval, and with no browser the call says what to set", async (t) => {
  const others = [
    WRITE,
    "SELECT 1; DROP TABLE IF EXISTS notes",
    "VACUUM INTO 'copy'",
    "ATTACH 'other' AS other",
    "PRAGMA user_version = 1",
  ];
  for (const env of [{}, { BROWSER: "/no/such/browser" }] as Record<string, string>[]) {
    const { call } = await connect(t, "local-server", env);
    for (const sql of others) assert.match(await call("run_sql", { sql }), /no browser.*set `BROWSER`/s, sql);
    assert.match(await call("run_sql", { sql: "SELEC" }), /syntax error/);
  }
});

test("the link that the client sees approves nothing, and nor does all that a neighbour can get", async (t) => {
  const [browser, page, other] = [launcher(), await newTab(t), await newTab(t)];
  const { call, heard } = await connect(t, "local-server", { BROWSER: browser.program });
  const told = call("run_sql", { sql: WRITE });
  const ticket = await browser.next();
  await page.goto(ticket);
  const [address, token] = [new URL(page.url()), await page.locator("[name=token]").first().inputValue()];

  // Another server on this host gets no cookie, even from the person's own browser.
  const neighbour = createServer((request, response) => response.end(`cookies: ${request.headers.cookie}`));
  await once(neighbour.listen(0, "127.0.0.1"), "listening");
  t.after(() => neighbour.close());
  const visit = await page.context().newPage();
  await visit.goto(
    `http://127.0.0.1:${(neighbour.address() as AddressInfo).port}/${address.pathname.split("/").pop()}`,
  );
  assert.equal(await visit.locator("body").innerText(), "cookies: undefined");

  assert.equal((await enter(ticket))[1], "", "a ticket works once");
  const [rebound]: IncomingMessage[] = await once(
    get(address, { headers: { host: "rebound.example" } }),
    "response",
  );
  assert.equal(rebound?.resume().statusCode, 421);

  const link = /http:\S+/.exec(await told)?.[0] ?? "";
  const body = new URLSearchParams({ token, decision: "approve" });
  const attempts = [
    [link, "https://other.example"],
    [address, address.origin],
  ] as const;
  for (const [target, origin] of attempts) {
    assert.equal((await fetch(target, { method: "POST", headers: { origin }, body })).status, 403);
  }
  const again = call("run_sql", { sql: WRITE });
  await other.goto(link);
  await assertHeading(other, "Answer this request in your browser");
  assert.doesNotMatch(await other.content(), /INSERT|[0-9a-f]{64}/);
  await assertUsable(other, "local-link");
  assert.equal(browser.all().length, 1, "calling again opens no tab");

  // Its button is for a person who has closed their tab.
  await press(other, "Open the request in my browser");
  assert.match(await other.getByRole("status").innerText(), /A new tab has been opened/);
  assert.equal(await other.locator("[value=approve]").count(), 0);
  await page.goto(await browser.next());
  await press(page, "Approve");
  let outcome = await again;
  while (outcome.startsWith("This call is not finished")) outcome = await call("run_sql", { sql: WRITE });
  assert.equal(outcome, "Done. Rows changed: 1");
  assert.doesNotMatch(heard.join(), /[0-9a-f]{64}/);
});

test("a draft is reviewed as a diff, and saved with the summary that the person has corrected", async (t) => {
  const [browser, page] = [launcher(), await newTab(t)];
  const { call } = await connect(t, "local-server", { BROWSER: browser.program });
  const letter = (day: string, amount: string) =>
    `Dear customer,\n\nYour order ships on ${day}.\nWe will charge ${amount} to your card.\n\nKind regards\n`;
  const first = call("save_draft", {
    name: "Shipping notice",
    text: letter("Monday", "120 EUR"),
    summary: "New",
  });
  await page.goto(await browser.next());
  await press(page, "Approve");
  assert.equal(await first, "Saved version 1: New");

  const text = letter("Friday", "180 EUR");
  const second = call("save_draft", { name: "Shipping notice", text, summary: "Fix a typo" });
  await page.getByText("Monday").waitFor();
  assert.deepEqual(await page.locator("del, ins").allInnerTexts(), ["Monday", "120", "Friday", "180"]);
  await page.getByLabel("Summary").fill("New day and price");
  await assertUsable(page, "review");
  await press(page, "Approve");
  assert.equal(await second, "Saved version 2: New day and price");
});
