// How long a person waits in Chromium. `scripts/bench pages` runs this against release builds.

import { randomBytes } from "node:crypto";
import { type TestContext, test } from "node:test";
import { openAs, transfer } from "../support/bank.ts";
import { aimAt, newTab } from "../support/browser.ts";
import { untilLink } from "../support/links.ts";
import { bank, fixtures, type Server, setting } from "../support/servers.ts";

function report(t: TestContext, times: number[]): void {
  const sorted = times.map(Math.round).toSorted((one, other) => one - other);
  t.diagnostic(`median ${sorted[sorted.length >> 1]} ms, longest ${sorted.at(-1)} ms, of ${times.length}`);
}

/** From the handler's last line of output, until the frame that has the outcome. */
async function timeOutcomes(t: TestContext, tools: Server, server = tools): Promise<void> {
  const [page, times] = [await openAs(t, `${server.origin}/approve/list`), [] as number[]];
  while (times.length < 20) {
    const { link, outcome } = await transfer(t, tools, "auto");
    await page.goto(link);
    const click = await aimAt(page, "Approve");
    const drawn = page.waitForFunction(() => document.title.startsWith("Carried out") && Date.now());
    const ended = tools.printed(/^Transferred/m).then(Date.now);
    await click();
    times.push(Number(await (await drawn).jsonValue()) - (await ended));
    await outcome;
  }
  report(t, times);
}

for (const duration of ["0", "900"]) {
  test(`the outcome of a handler of ${duration} ms`, async (t) =>
    timeOutcomes(t, await bank(t, { "transfer-ms": duration })));
}

test("the outcome of a handler of 900 ms in another process, on PostgreSQL", async (t) => {
  const shared = { database: setting("DATABASE_URL"), keys: randomBytes(32).toString("hex") };
  const pages = await bank(t, shared);
  const flags = { ...shared, "pages-at": `${pages.origin}/approve`, "transfer-ms": "900" };
  await timeOutcomes(t, await bank(t, flags), pages);
});

const words = (count: number) =>
  Array.from({ length: count }, () => randomBytes(3).toString("hex")).join(" ");
const megabyte = (wordsInALine: number) =>
  Array.from({ length: Math.ceil(1e6 / 7 / wordsInALine) }, () => `${words(wordsInALine)}\n`);
const lines = megabyte(9);
const DIFFS = {
  "one line in a hundred differs": [lines, lines.map((line, at) => (at % 100 ? line : `changed ${line}`))],
  "the texts share nothing": [lines, megabyte(9)],
  "each text is one line": [megabyte(143_000), megabyte(143_000)],
};

for (const [name, [before = [], after = []]] of Object.entries(DIFFS)) {
  test(`a diff of two texts of 1 MB, where ${name}`, async (t) => {
    const fields = { change: { $before: before.join(""), $after: after.join("") } };
    const server = `${(await fixtures(t)).origin}/showcase`;
    const { link } = await untilLink(t, {
      mode: "auto",
      server,
      tool: "approve",
      arguments: { action: "Edit", fields },
    });
    const [page, times] = [await newTab(t), [] as number[]];
    while (times.length < 5) {
      await page.goto("about:blank");
      await page.goto(link);
      // The second frame begins when the first has been drawn. A page's clock starts with its navigation.
      times.push(
        await page.evaluate(
          () =>
            new Promise<number>((drawn) =>
              requestAnimationFrame(() => requestAnimationFrame(() => drawn(performance.now()))),
            ),
        ),
      );
    }
    report(t, times);
  });
}
