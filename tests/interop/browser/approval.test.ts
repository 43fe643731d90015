// A transfer runs once if its own person approves it, and otherwise never.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openAs, TRANSFER, transfer, transfersMade } from "../support/bank.ts";
import {
  aimAt,
  assertHeading,
  assertNotice,
  assertUsable,
  navigate,
  newTab,
  press,
  shown,
} from "../support/browser.ts";
import { CLIENTS, MODES, REVISIONS } from "../support/clients.ts";
import { bank } from "../support/servers.ts";

for (const mode of MODES) {
  const on = `on ${REVISIONS[mode]}`;

  for (const [name, client] of CLIENTS) {
    test(`approving runs the ${name} client's transfer once, with the fields shown, ${on}`, async (t) => {
      const server = await bank(t);
      const { link, outcome } = await transfer(t, server, mode, { client });
      const page = await openAs(t, link);
      assert.deepEqual(await shown(page), [
        ...["Amount", TRANSFER.amount],
        ...["Recipient", "name", TRANSFER.recipient.name, "account", TRANSFER.recipient.account],
        ...["Reference", TRANSFER.reference],
      ]);
      await press(page, "Approve");
      assert.equal((await outcome).text, `Transferred ${JSON.stringify(TRANSFER)}`);
      await assertNotice(page, "Carried out");
      assert.deepEqual(await transfersMade(server), [TRANSFER]);
    });
  }

  test(`a completion notification is ${mode === "legacy" ? "sent" : "not sent"} ${on}`, async (t) => {
    const { link, outcome, messages } = await transfer(t, await bank(t), mode);
    const sent = (method: string) =>
      messages.map((json) => JSON.parse(json)).filter((m) => m.method === method);
    const ids = (method: string) => sent(method).map(({ params }) => params.elicitationId);
    const page = await openAs(t, link);
    assert.deepEqual(ids("notifications/elicitation/complete"), []);
    await press(page, "Approve");
    assert.equal((await outcome).isError, false);
    assert.equal(ids("elicitation/create").length, mode === "legacy" ? 1 : 0);
    assert.deepEqual(ids("notifications/elicitation/complete"), ids("elicitation/create"));
  });

  test(`denying runs nothing, and cannot be undone, ${on}`, async (t) => {
    const server = await bank(t);
    const { link, outcome } = await transfer(t, server, mode);
    const page = await openAs(t, link);
    await press(page, "Deny");
    assert.match((await outcome).text, /denied/);
    await assertNotice(page, "Denied");
    await page.goto(link);
    await assertNotice(page, "Denied");
    assert.deepEqual(await transfersMade(server), []);
  });

  test(`a client that accepts a link that nobody opens gets nothing, and it expires, ${on}`, async (t) => {
    const server = await bank(t, { ttl: "2" });
    const { link, outcome } = await transfer(t, server, mode);
    const { text, isError } = await outcome;
    assert.match(text, /expired/);
    assert.ok(isError);
    await assertNotice(await openAs(t, link), "This link has expired");
    assert.deepEqual(await transfersMade(server), []);
  });

  test(`a double click approves once, ${on}`, async (t) => {
    const server = await bank(t);
    const { link, outcome } = await transfer(t, server, mode);
    const page = await openAs(t, link, "demo", { javaScriptEnabled: false });
    // The first click's answer is kept from the browser, as on a slow network, so that the second is sent too.
    // Only a browser without scripts would send it.
    const first = Promise.withResolvers<number>();
    await page.route(
      link,
      async (route) => first.resolve((await route.fetch({ maxRedirects: 0 })).status()),
      { times: 1 },
    );
    const click = await aimAt(page, "Approve");
    await click();
    assert.equal(await first.promise, 303);
    await navigate(page, click);
    await assertHeading(page, "Carried out");
    assert.equal(await page.locator(".success").count(), 1);
    assert.equal((await outcome).isError, false);
    assert.deepEqual(await transfersMade(server), [TRANSFER]);
  });

  test(`two tabs, a reload and the back button approve once, ${on}`, async (t) => {
    const server = await bank(t);
    const { link, outcome } = await transfer(t, server, mode);
    const page = await openAs(t, link, "demo", { javaScriptEnabled: false });
    const other = await page.context().newPage();
    await other.goto(link);
    await Promise.all([press(page, "Approve"), press(other, "Approve")]);
    for (const tab of [page, other]) await assertHeading(tab, "Carried out");
    await other.reload();
    await assertHeading(other, "Carried out");
    await page.goBack();
    await assertHeading(page, "Carried out");
    assert.equal((await outcome).isError, false);
    assert.deepEqual(await transfersMade(server), [TRANSFER]);
  });
}

test("a visitor is sent to log in, and comes back to the link", async (t) => {
  const { link } = await transfer(t, await bank(t), "auto");
  const page = await newTab(t);
  await page.goto(link);
  await assertHeading(page, "Demo login");
  await assertUsable(page, "login");
  await press(page, "Sign in");
  assert.equal(page.url(), link);
  await assertHeading(page, "Send a bank transfer");
  await assertUsable(page, "transfer");
});

test("the keyboard alone signs in and approves, with scripts off, and a stray Enter decides nothing", async (t) => {
  const { link, outcome } = await transfer(t, await bank(t), "auto");
  const page = await newTab(t, { javaScriptEnabled: false });
  await page.goto(link);
  await page.keyboard.press("Tab");
  await navigate(page, () => page.keyboard.press("Enter"));
  await page.keyboard.press("Enter");
  for (const [key, focused] of [
    ["Tab", "Approve"],
    ["Tab", "Deny"],
    ["Shift+Tab", "Approve"],
  ] as const) {
    await page.keyboard.press(key);
    assert.equal(await page.locator(":focus-visible").innerText(), focused);
  }
  await navigate(page, () => page.keyboard.press("Enter"));
  await assertHeading(page, "Carried out");
  assert.equal((await outcome).isError, false);
});
