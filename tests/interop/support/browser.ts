// The person: Chromium, and the checks that every page must pass.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, type TestContext } from "node:test";
import axe from "axe-core";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { setting } from "./servers.ts";

export const SCREENS = { phone: { width: 320, height: 640 }, desktop: { width: 1024, height: 720 } };

/** Playwright turns off background networking. Besides, no name but loopback's resolves. */
export const LAUNCH = {
  executablePath: setting("CHROMIUM"),
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
};

const browser = await chromium.launch(LAUNCH);
after(() => browser.close());

/** A tab in a profile of its own. */
export async function newTab(t: TestContext, options?: BrowserContextOptions): Promise<Page> {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(Number(process.env.BROWSER_TIMEOUT_MS ?? 120_000));
  t.after(() => context.close());
  return context.newPage();
}

/** Does something that loads a page, and waits for that page. */
export async function navigate(page: Page, act: () => Promise<unknown>): Promise<void> {
  await Promise.all([page.waitForEvent("load"), act()]);
}

/** Does something that sends a form, and waits for the answer. Our script sends it without leaving the page. */
export async function submit(page: Page, act: () => Promise<unknown>): Promise<void> {
  if ((await page.locator("html.scripted").count()) === 0) return navigate(page, act);
  await Promise.all([page.waitForRequest((request) => request.method() === "POST"), act()]);
  await page.locator("main:not([aria-busy])").waitFor();
}

export function press(page: Page, button: string): Promise<void> {
  return submit(page, () => page.getByRole("button", { name: button, exact: true }).click());
}

/** Puts the mouse on a button, and gives a bare click that waits for nothing. */
export async function aimAt(page: Page, button: string): Promise<() => Promise<void>> {
  await page.getByRole("button", { name: button, exact: true }).hover();
  return async () => {
    await page.mouse.down();
    await page.mouse.up();
  };
}

/** Waits, since a page may be on the way to its outcome. */
export async function assertHeading(page: Page, heading: string): Promise<void> {
  await page.getByRole("heading", { level: 1, name: heading, exact: true }).waitFor();
}

/** An approval as it is read: labels and values, from the top. */
export function shown(page: Page): Promise<string[]> {
  return page.locator("dt, dd:not(:has(dl))").allInnerTexts();
}

/** Holds the page to the width of each screen, and to axe-core on each screen and in each colour scheme. */
export async function assertUsable(page: Page, name: string): Promise<void> {
  await page.evaluate(axe.source);
  for (const [screen, colorScheme] of [
    ["phone", "dark"],
    ["desktop", "light"],
  ] as const) {
    await page.setViewportSize(SCREENS[screen]);
    await page.emulateMedia({ colorScheme });
    const { violations, passes }: axe.AxeResults = await page.evaluate(`axe.run(${JSON.stringify(AXE)})`);
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    assert.deepEqual(found, [], `${name} on a ${screen}`);
    assert.ok(passes.some(({ id }) => id === "color-contrast"));
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(width <= SCREENS[screen].width, `${name} scrolls sideways: it is ${width} pixels wide`);
  }
  if (process.env.SCREENSHOTS) await saveScreenshots(page, join(process.env.SCREENSHOTS, name));
}

const AXE: axe.RunOptions = { preload: false, resultTypes: ["violations"] };

async function saveScreenshots(page: Page, path: string): Promise<void> {
  await page.mouse.move(0, 0);
  for (const [screen, size] of Object.entries(SCREENS)) {
    for (const colorScheme of ["dark", "light"] as const) {
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${path}-${screen}-${colorScheme}.png`, fullPage: true });
    }
  }
}

/** A last page or a dead end: it offers no decision, shows no field, and is usable. */
export async function assertNotice(page: Page, heading: string): Promise<void> {
  await assertHeading(page, heading);
  assert.equal(await page.locator("[value=approve], dl").count(), 0);
  const name = heading.toLowerCase().replaceAll(" ", "-");
  if (audited.has(name)) return;
  audited.add(name);
  await assertUsable(page, name);
}

/** A notice looks the same however it was reached. */
const audited = new Set<string>();
