// A mock model on loopback. It calls one tool, and calls it again for as long as the result says to.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Scope } from "../support/servers.ts";
import { APIS } from "./apis.ts";
import { type Job, NOT_FINISHED } from "./job.ts";

export interface Model {
  origin: string;
  /** The body of each request that offered the tool. */
  requests: string[];
  /** The result of each call, as the agent worded it for the model. */
  results: string[];
}

export async function mockModel(t: Scope, job: Job): Promise<Model> {
  const [requests, results]: [string[], string[]] = [[], []];
  const server = createServer(async (request, response) => {
    const api = APIS.find(({ path }) => path.test(request.url ?? ""));
    if (!api) return response.writeHead(404).end();
    const body = await text(request);

    // Each agent puts a prefix on the tool's name. A request without the tool is for something like a title.
    const name = api.tools(JSON.parse(body)).find((offered) => offered.endsWith(job.tool));
    const result = api.results(JSON.parse(body)).at(-1);
    if (name) requests.push(body);
    if (name && result !== undefined) {
      results.push(result);
      await job.onResult?.(result);
    }

    const events =
      name && (result === undefined || result.includes(NOT_FINISHED))
        ? api.call(`call_${requests.length}`, name, job.arguments)
        : api.say("That is all.");
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, results };
}
