// Pages in each language that ships, and in a right-to-left one that the host has added.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertUsable, submit } from "../support/browser.ts";
import { DIRECTIONS, drawn } from "../support/drawn.ts";
import { approval, open } from "../support/showcase.ts";

const REQUIRED = {
  "de-DE": "„API-Schlüssel“ ist ein Pflichtfeld.",
  "es-MX": "«API key» es un campo obligatorio.",
  "fr-FR": "«\u00A0API key\u00A0» est un champ obligatoire.",
  "ja-JP": "「API key」は必須です。",
  "zh-CN": "“API key”为必填项。",
};

for (const [locale, error] of Object.entries(REQUIRED)) {
  test(`a browser set to ${locale} gets its language, and every word fits a phone`, async (t) => {
    const { page } = await open(t, "secrets", { locale });
    await submit(page, () => page.locator(".primary").click());
    assert.equal(await page.locator(".error").innerText(), error);
    assert.equal(await page.locator("html").getAttribute("lang"), locale.slice(0, 2));
    await assertUsable(page, `language-${locale}`);
  });
}

test("the weights and the script of the browser's languages count", async (t) => {
  for (const [accepted, language] of [
    ["de;q=0,en", "en"],
    ["fr;q=0.5,es;q=0.8", "es"],
    ["zh-TW", "zh-Hant"],
  ] as const) {
    const { page, link } = await approval(t, "Pay", {});
    const headers = { "accept-language": accepted };
    await page.route(link, async (route) => route.fulfill({ response: await route.fetch({ headers }) }));
    await page.reload();
    assert.equal(await page.locator("html").getAttribute("lang"), language);
  }
});

test("a right-to-left page is mirrored, its values are not, and its translation is text", async (t) => {
  const fields = { texts: DIRECTIONS.map(([text]) => text), balance: -5.25 };
  const { page } = await approval(t, "تنفيذ أمر", fields, { locale: "ar-EG" });
  const [approve, deny] = [page.locator(".primary"), page.locator(".buttons [value=deny]")];
  assert.ok(((await approve.boundingBox())?.x ?? 0) > ((await deny.boundingBox())?.x ?? Infinity));
  assert.equal(await deny.innerText(), "<b>رفض</b>");
  const texts = await page.locator("dd :is(.text, .block, .number)").all();
  assert.deepEqual(await Promise.all(texts.map((text) => text.evaluate(drawn))), [
    ...DIRECTIONS.map(([, lines]) => lines),
    ["-5.25"],
  ]);
  await assertUsable(page, "language-ar");
});
