// Local requests share one tab, which tells the truth when the client or the server has gone.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { aimAt, assertHeading, assertUsable, navigate, newTab, press } from "../support/browser.ts";
import { guardedFolder } from "../support/guard.ts";
import { connect, launcher } from "../support/local.ts";

const WRITE = { sql: "CREATE TABLE notes (text)" };
const OFFLINE = "The server has stopped, or cannot be reached.";

async function burst(t: TestContext, count: number, javaScriptEnabled = true) {
  const [{ browser, call, folder }, page] = [await guardedFolder(t), await newTab(t, { javaScriptEnabled })];
  const write = (name: unknown) =>
    call("write_file", { path: join(folder, `${name}.txt`), content: "Hello" });
  const results = Promise.all([...Array(count).keys()].map(write));
  results.catch(() => {});
  await page.goto(await browser.next());
  while (!(await page.getByText(`1 of ${count}`).isVisible())) await page.reload();
  return { page, browser, write, results, written: () => readdirSync(folder).length };
}

test("50 calls at once open one tab, one allowance answers them all, and the person finds it again", async (t) => {
  const { page, browser, write, results, written } = await burst(t, 50);
  await assertUsable(page, "queue");
  await press(page, "Approve, and allow this tool for 60 minutes");
  const told = (await results).join("\n");
  assert.deepEqual([written(), browser.all().length], [50, 1]);
  await page.close();

  const again = await newTab(t);
  await again.goto(/They can end that at (\S+)/.exec(told)?.[1] ?? assert.fail("the client has no way back"));
  await press(again, "Open the list in my browser");
  await again.goto(await browser.next());
  await assertUsable(again, "list-allowed");
  await press(again, "Stop allowing");
  write("later").catch(() => {});
  await again.getByRole("link", { name: "Run the tool write_file" }).waitFor();
  assert.equal(written(), 50);
});

for (const scripts of [true, false]) {
  const how = scripts ? "with scripts" : "without scripts";

  test(`a click that was meant for one request does not approve the next, ${how}`, async (t) => {
    const { page, results, written } = await burst(t, 3, scripts);
    await press(page, "Approve");
    await page.getByText("2 of 3").waitFor();
    await page.getByRole("button", { name: "Approve", exact: true }).press("Enter");
    await page.getByText("your click did not count").waitFor();
    if (scripts) await assertUsable(page, "too-early");
    await press(page, "Deny");
    await page.getByText("3 of 3").waitFor();
    await press(page, "Approve");
    await results;
    assert.equal(written(), 2);
  });

  test(`the next question of a dialog appears where the last was answered, ${how}`, async (t) => {
    const [browser, page] = [launcher(), await newTab(t, { javaScriptEnabled: scripts })];
    const { call } = await connect(t, "booking-server", { BROWSER: browser.program });
    const booked = call("book", { restaurant: "Example" });
    await page.goto(await browser.next());
    await page.getByLabel("Name").fill("Guest");
    await page.getByLabel("Email").fill("guest@example.com");
    await page.getByLabel("Seating").selectOption("Indoor");
    await press(page, "Send");
    await assertHeading(page, "Book a table for 2 at Example?");
    await press(page, "Approve");
    assert.match(await booked, /^Booked/);
    await assertHeading(page, "Carried out");
    assert.equal(browser.all().length, 1);
  });
}

test("a request opens a new tab once the person has left the old one", async (t) => {
  const [browser, page] = [launcher(), await newTab(t)];
  const { call } = await connect(t, "local-server", { BROWSER: browser.program });
  const first = call("run_sql", WRITE);
  await page.goto(await browser.next());
  await press(page, "Deny");
  await first;
  await navigate(page, () => page.goto("about:blank"));
  call("connect").catch(() => {});
  await page.goto(await browser.next());
  await assertHeading(page, "Connect a backup service");
});

test("a request that fails behind the person's back is shown at the end of its queue, and on the list", async (t) => {
  const [browser, page] = [launcher(), await newTab(t)];
  const { call } = await connect(t, "local-server", { BROWSER: browser.program });
  const results = [call("run_sql", { sql: "CREATE TABLE a (x); CREATE TABLE a (x)" })];
  await page.goto(await browser.next());
  results.push(...["b", "c"].map((table) => call("run_sql", { sql: `CREATE TABLE ${table} (x)` })));
  for (const place of [1, 2, 3]) {
    await page.getByText(`${place} of 3`).waitFor();
    await press(page, "Approve");
  }
  await Promise.all(results);
  await assertHeading(page, "Carried out");
  assert.match(await page.locator(".previous").first().innerText(), /CREATE TABLE a.*This did not finish/);
  await page.getByRole("link", { name: "Your requests" }).click();
  await page.getByText("Ended, perhaps carried out in part").waitFor();
});

test("ending an allowance takes back what it has approved and no call has used", async (t) => {
  const [{ browser, client, folder }, page] = [await guardedFolder(t), await newTab(t)];
  const write = (name: string, signal?: AbortSignal) =>
    client.callTool({ name: "write_file", arguments: { path: join(folder, name), content: "" } }, { signal });
  const [first, cancelled] = [write("a"), new AbortController()];
  await page.goto(await browser.next());
  const second = write("b", cancelled.signal);
  await page.getByText("1 of 2").waitFor();
  cancelled.abort();
  await assert.rejects(second);
  await press(page, "Approve, and allow this tool for 60 minutes");
  await first;
  await page.locator(".allowed").waitFor();

  const list = await page.context().newPage();
  await list.goto(new URL("list", page.url()).href);
  await press(list, "Stop allowing");
  await page.locator(".allowed").waitFor({ state: "detached" });
  assert.ok((await write("b")).isError);
  assert.deepEqual(readdirSync(folder), ["a"]);
});

async function openRequest(t: TestContext) {
  const [browser, page] = [launcher(), await newTab(t)];
  const server = await connect(t, "local-server", { BROWSER: browser.program });
  const result = server.call("run_sql", WRITE);
  result.catch(() => {});
  await Promise.all([page.waitForResponse(/follow/), page.goto(await browser.next())]);
  return { ...server, page, result };
}

test("a tab whose client quits before the click says that nothing will run", async (t) => {
  const { page, quit } = await openRequest(t);
  await quit();
  await assertHeading(page, "This will not run");
  await page.getByText("The server stopped before the request was carried out.").waitFor();
});

test("a tab whose client quits as soon as it has the result shows the outcome", async (t) => {
  const { page, quit, result } = await openRequest(t);
  await (await aimAt(page, "Approve"))();
  await result.then(quit);
  await setTimeout(1000);
  await assertHeading(page, "Carried out");
  assert.ok(!(await page.getByText(OFFLINE).isVisible()));
});

test("a tab whose server is killed says so, and keeps what it last knew", async (t) => {
  const { page, kill } = await openRequest(t);
  kill();
  await page.getByText(OFFLINE).waitFor();
  await press(page, "Approve");
  await page.getByText("If you approved, the request may have been carried out").waitFor();
  await assertHeading(page, "Change the notes database");
  await assertUsable(page, "offline");
});
