// What the tests ask of the `approvals` example, and how they see its effects.

import type { TestContext } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { newTab, press } from "./browser.ts";
import type { Mode } from "./clients.ts";
import { type LinkCall, untilLink, type Waiting } from "./links.ts";
import type { Server } from "./servers.ts";

export const TRANSFER = {
  amount: "1,250.00 EUR",
  recipient: { name: "Example Supplies Ltd", account: "DE00 1234 5678 9012 3456 78" },
  reference: "Invoice 2041",
};

const caller = (bank: Server) => ({ server: `${bank.origin}/mcp`, bearer: "demo" });

export function connectAccount(
  t: TestContext,
  bank: Server,
  mode: Mode,
  onConfirm: () => unknown,
): Promise<Waiting> {
  return untilLink(t, { ...caller(bank), mode, tool: "connect_account", arguments: {}, onConfirm });
}

export function transfer(
  t: TestContext,
  bank: Server,
  mode: Mode,
  more?: Partial<LinkCall>,
): Promise<Waiting> {
  return untilLink(t, { ...caller(bank), mode, tool: "transfer", arguments: TRANSFER, ...more });
}

/** Stops the bank, and gives every transfer that it made. */
export async function transfersMade(bank: Server): Promise<unknown[]> {
  const lines = (await bank.stop()).matchAll(/^Transferred (.*)$/gm);
  return [...lines].map(([, json]) => JSON.parse(json ?? ""));
}

/** Opens a link in a new browser profile, by way of the login. */
export async function openAs(
  t: TestContext,
  link: string,
  user = "demo",
  options?: BrowserContextOptions,
): Promise<Page> {
  const page = await newTab(t, options);
  await page.goto(link);
  await page.getByLabel("User").fill(user);
  await press(page, "Sign in");
  return page;
}
