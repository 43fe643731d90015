// What a link says after its client has died, or much later. A second instance, whose clock is ahead, serves it then.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { type TestContext, test } from "node:test";
import { connectAccount, openAs, TRANSFER, transfer, transfersMade } from "../support/bank.ts";
import { assertHeading, assertNotice, newTab, press } from "../support/browser.ts";
import { guarded } from "../support/guard.ts";
import { bank, program, type Server, scratch } from "../support/servers.ts";

async function instances(t: TestContext, minutes: number) {
  const flags = { database: `sqlite:${scratch()}/bank.db?mode=rwc`, keys: randomBytes(32).toString("hex") };
  const now = await bank(t, flags);
  const later = () => bank(t, { ...flags, "minutes-ahead": `${minutes}` });
  const open = (link: string, server: Server) => openAs(t, link.replace(now.origin, server.origin));
  return { now, later, open };
}

/** A way to the server that can be cut with no word of MCP, as when the client's process is killed. */
async function cable(server: Server) {
  const sockets: Socket[] = [];
  const relay = createServer((near) => {
    const far = connect(Number(new URL(server.origin).port), "127.0.0.1");
    sockets.push(...[near, far].map((socket) => socket.on("error", () => {})));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  };
  const { port } = relay.address() as AddressInfo;
  const mend = () => once(relay.listen(port, "127.0.0.1"), "listening");
  return { server: `http://127.0.0.1:${port}/mcp`, cut, mend };
}

test("after the client has died on 2025-11-25, an approval waits for the next call", async (t) => {
  const running = await bank(t);
  const { server, cut, mend } = await cable(running);
  t.after(cut);
  const { link, outcome } = await transfer(t, running, "legacy", { server });
  outcome.catch(() => {});
  const page = await openAs(t, link);
  cut();
  await press(page, "Approve");
  await assertHeading(page, "Waiting for your assistant");
  await mend();
  await assert.rejects(transfer(t, running, "legacy", { server }), /no link came: Transferred/);
  await assertHeading(page, "Carried out");
  assert.deepEqual(await transfersMade(running), [TRANSFER]);
});

test("a paid transfer's link says so two hours later, and invites no second payment", async (t) => {
  const { now, later, open } = await instances(t, 120);
  const { link, outcome } = await transfer(t, now, "auto");
  await press(await open(link, now), "Approve");
  await outcome;
  const page = await open(link, await later());
  await assertNotice(page, "Carried out");
  assert.doesNotMatch(await page.getByRole("main").innerText(), /again/);
});

test("a click in the seventh of ten minutes counts", async (t) => {
  const { now, later, open } = await instances(t, 7);
  const { link, outcome } = await transfer(t, now, "auto");
  const page = await open(link, await later());
  await press(page, "Approve");
  await outcome;
  await assertHeading(page, "Carried out");
  assert.deepEqual(await transfersMade(now), [TRANSFER]);
});

test("an approval whose server died during the work may have been carried out", async (t) => {
  const { now, later, open } = await instances(t, 120);
  const server = await later();
  const { promise, resolve } = Promise.withResolvers<void>();
  const never = () => {
    resolve();
    return new Promise(() => {});
  };
  const { link, outcome } = await connectAccount(t, now, "auto", never);
  outcome.catch(() => {});
  const form = await open(link, now);
  await form.getByLabel("Account email").fill("owner@example.com");
  await form.getByLabel("API key").fill("0123456789");
  await press(form, "Send");
  await promise;
  await now.stop("SIGKILL");
  const page = await open(link, server);
  assert.match(
    await page.getByRole("main").innerText(),
    /may have been carried out, so check before you ask/,
  );
  // Once the sweeper has been there, the heading is that of a forgotten link.
  await assertNotice(page, await page.getByRole("heading").innerText());
});

test("a guarded tool that goes on in rounds of its own has no known outcome", async (t) => {
  const { browser, call } = await guarded(t, ["--", program("booking-server")], {
    mode: "auto",
    capabilities: { elicitation: { form: {} } },
    prepare: (client) => client.setRequestHandler("elicitation/create", () => ({ action: "decline" })),
  });
  const [outcome, page] = [call("book", { restaurant: "Example" }), await newTab(t)];
  await page.goto(await browser.next());
  await press(page, "Approve");
  assert.match(await outcome, /declined/);
  await assertNotice(page, "The outcome is not known");
});
