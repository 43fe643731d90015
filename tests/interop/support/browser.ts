// The person: Chromium, and the checks that every page must pass.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, type TestContext } from "node:test";
import axe from "axe-core";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { setting } from "./servers.ts";

const SCREENS = { phone: { width: 320, height: 640 }, desktop: { width: 1024, height: 720 } };

const browser = await chromium.launch({
  executablePath: setting("CHROMIUM"),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** A tab in a profile of its own. */
export async function newTab(t: TestContext, options?: BrowserContextOptions): Promise<Page> {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(120_000);
  t.after(() => context.close());
  return context.newPage();
}

/** Does something that loads a page, and waits for that page. */
export async function navigate(page: Page, act: () => Promise<unknown>): Promise<void> {
  await Promise.all([page.waitForEvent("load"), act()]);
}

export function press(page: Page, button: string): Promise<void> {
  return navigate(page, () => page.getByRole("button", { name: button }).click());
}

/** Puts the mouse on a button, and gives a bare click that waits for nothing. */
export async function aimAt(page: Page, button: string): Promise<() => Promise<void>> {
  await page.getByRole("button", { name: button }).hover();
  return async () => {
    await page.mouse.down();
    await page.mouse.up();
  };
}

export async function assertHeading(page: Page, heading: string): Promise<void> {
  assert.equal(await page.getByRole("heading").innerText(), heading);
}

/** An approval as it is read: labels and values, from the top. */
export function shown(page: Page): Promise<string[]> {
  return page.locator("dt, dd:not(:has(dl))").allInnerTexts();
}

/** Holds the page to axe-core and to the screen's width, on each screen and in each colour scheme. */
export async function assertUsable(page: Page, name: string): Promise<void> {
  await page.evaluate(axe.source);
  for (const [screen, size] of Object.entries(SCREENS)) {
    for (const colorScheme of ["dark", "light"] as const) {
      const view = `${name}-${screen}-${colorScheme}`;
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme });
      if (process.env.SCREENSHOTS) {
        await page.mouse.move(0, 0);
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${view}.png`), fullPage: true });
      }
      const { violations, passes }: axe.AxeResults = await page.evaluate("axe.run({ preload: false })");
      const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${view}: ${id}: ${html}`));
      assert.deepEqual(found, []);
      assert.ok(passes.some(({ id }) => id === "color-contrast"));
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(width <= size.width, `${view} scrolls sideways: it is ${width} pixels wide`);
    }
  }
}

/** A last page or a dead end: it offers no decision, shows no field, and is usable. */
export async function assertNotice(page: Page, heading: string): Promise<void> {
  await assertHeading(page, heading);
  assert.equal(await page.locator("form, dl").count(), 0);
  const name = heading.toLowerCase().replaceAll(" ", "-");
  if (!audited.has(name)) await assertUsable(page, name);
  audited.add(name);
}

/** A notice looks the same however it was reached. */
const audited = new Set<string>();
