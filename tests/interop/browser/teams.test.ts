// The `approvals` example's manager, audit table and list, and its sign-in at a real OAuth provider.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { type TestContext, test } from "node:test";
import Provider from "oidc-provider";
import type { Page } from "playwright-core";
import { openAs } from "../support/bank.ts";
import { assertHeading, assertUsable, navigate, press, shown } from "../support/browser.ts";
import { typescript } from "../support/clients.ts";
import { untilLink } from "../support/links.ts";
import { bank, type Server, scratch } from "../support/servers.ts";

const caller = (server: Server) =>
  ({ mode: "auto", server: `${server.origin}/mcp`, bearer: "demo" }) as const;

const follow = (page: Page, name: string | RegExp) =>
  navigate(page, () => page.getByRole("link", { name }).click());

test("a manager approves two days and a restart later, and the caller's next call runs the refund once", async (t) => {
  const file = join(scratch(), "bank.db");
  const flags = { database: `sqlite:${file}?mode=rwc`, keys: randomBytes(32).toString("hex") };
  const refund = async (server: Server) => {
    const call = { ...caller(server), tool: "refund", arguments: { order: "A-1042", euros: 900 } };
    return (await typescript(t, { ...call, answer: () => assert.fail("the caller is asked nothing") })).text;
  };
  const before = await bank(t, flags);
  assert.match(await refund(before), /waits for somebody else's approval/);
  const record = /^Mail to the managers: .*\/(.+)$/m.exec(await before.stop())?.[1] ?? assert.fail("no mail");

  const later = await bank(t, { ...flags, "minutes-ahead": "2880" });
  const own = await openAs(t, `${later.origin}/approve/${record}`);
  assert.equal(await own.getByRole("button").innerText(), "Take my request back");
  await assertUsable(own, "for-somebody-else");

  const page = await openAs(t, `${later.origin}/approve/list`, "manager");
  assert.match(await page.locator("li").innerText(), /Requested by: demo.*expires in [45] days/s);
  await assertUsable(page, "list");
  await follow(page, "Refund an order");
  assert.equal(await page.locator(".requester").innerText(), "Requested by: demo");
  assert.deepEqual(await shown(page), ["Order", "A-1042", "Euros", "900"]);
  await assertUsable(page, "approver");
  await press(page, "Approve");
  await assertHeading(page, "Approved");

  assert.match(await refund(later), /^Refunded/);
  await assertHeading(page, "Carried out");
  assert.match(await refund(later), /waits for somebody else's approval/);
  assert.equal((await later.stop()).match(/^Refunded/gm)?.length, 1);

  const database = new DatabaseSync(file);
  const rows = database.prepare("SELECT tool, asked_by, decided_by, fields, verdict FROM audit").all();
  database.close();
  assert.deepEqual(rows.map(Object.values), [
    ["refund", "demo", "manager", '{"order":"A-1042","euros":900}', "Approved"],
  ]);
  assert.ok(!readFileSync(file, "latin1").includes(record));
});

/** The bank, and node-oidc-provider with its own sign-in pages. It demands PKCE of a public client. */
async function withProvider(t: TestContext) {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  t.after(() => listener.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const server = await bank(t, { provider: issuer, keys: randomBytes(32).toString("hex") });
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "demo-bank",
        token_endpoint_auth_method: "none",
        redirect_uris: [`${server.origin}/callback`],
      },
    ],
  });
  const tokens: string[] = [];
  provider.on("access_token.saved", (token) => tokens.push(token.jti));
  listener.on("request", provider.callback());
  const call = await untilLink(t, { ...caller(server), tool: "connect_accounting", arguments: {} });
  return { server, issuer, tokens, ...call };
}

async function signIn(page: Page): Promise<void> {
  await page.locator("[name=login]").fill("someone");
  await page.locator("[name=password]").fill("any");
  await press(page, "Sign-in");
  await press(page, "Continue");
}

test("a sign-in at the provider connects its own person, and a link that is passed on connects nothing", async (t) => {
  const { server, issuer, tokens, link, outcome, messages } = await withProvider(t);
  const [page, other] = [await openAs(t, link), await openAs(t, link, "other")];
  await assertHeading(other, "This link is for another account");
  await assertUsable(page, "third-party");

  // The provider's own address is passed on too.
  await other.goto((await page.getByRole("link", { name: /^Continue to/ }).getAttribute("href")) ?? "");
  await signIn(other);
  assert.match(await other.locator("body").innerText(), /connected nothing/);
  assert.equal(tokens.length, 0);

  await follow(page, /^Continue to/);
  await signIn(page);
  assert.equal((await outcome).text, "Connected");
  await assertHeading(page, "Carried out");
  assert.equal(tokens.length, 1);
  assert.deepEqual((await server.stop()).match(/^Signed \w+ in/gm), ["Signed demo in"]);
  assert.ok(![issuer, ...tokens].some((secret) => messages.join().includes(secret)));
});

test("cancelling at the provider denies the request", async (t) => {
  const { link, outcome } = await withProvider(t);
  const page = await openAs(t, link);
  await follow(page, /^Continue to/);
  await follow(page, /Cancel/);
  await assertHeading(page, "Denied");
  assert.match((await outcome).text, /denied/);
});
