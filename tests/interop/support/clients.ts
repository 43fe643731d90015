// One tool call by an official client. Both clients take the same description of it.

import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import {
  type CallToolResult,
  Client,
  type ElicitRequest,
  type ElicitResult,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** The revision that each mode of a client should negotiate. The TypeScript client's default is "legacy". */
export const REVISIONS = { legacy: "2025-11-25", auto: "2026-07-28" };
export type Mode = keyof typeof REVISIONS;
export const MODES = Object.keys(REVISIONS) as Mode[];

export type Question = ElicitRequest["params"];

export interface Call {
  mode: Mode;
  /** A URL, or a program that serves on stdio. */
  server: string;
  bearer?: string;
  tool: string;
  arguments: Record<string, unknown>;
  /** Calls again when the result says to, as a model would. */
  callsAgain?: boolean;
  /** Passes a progress handler, so that the call has a progress token. It changes no timeout. */
  handlesProgress?: boolean;
  answer(question: Question): ElicitResult | Promise<ElicitResult>;
}

/** What only the TypeScript client is asked to do. */
export interface Extras {
  signal?: AbortSignal;
  timeout?: number;
  /** Gets every message, in either direction. */
  onMessage?(message: object): void;
}

export interface Outcome {
  revision: string | undefined;
  text: string;
  isError: boolean;
}

/** It stays connected until the test ends. */
export type OfficialClient = (t: TestContext, call: Call & Extras) => Promise<Outcome>;

function outcome(revision: string | undefined, result: CallToolResult): Outcome {
  const text = result.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  return { revision, text, isError: result.isError ?? false };
}

export const typescript: OfficialClient = async (t, call) => {
  const client = new Client(
    { name: "elicit-interop", version: "1" },
    {
      capabilities: { elicitation: { form: {}, url: {} } },
      ...(call.mode === "auto" && { versionNegotiation: { mode: "auto" } }),
    },
  );
  client.setRequestHandler("elicitation/create", (request) => call.answer(request.params));
  const transport = call.server.startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(call.server), {
        requestInit: { headers: call.bearer ? { authorization: `Bearer ${call.bearer}` } : {} },
      })
    : new StdioClientTransport({ command: call.server });
  await client.connect(transport);

  const [send, receive] = [transport.send, transport.onmessage];
  transport.send = (...args: [object]) => {
    call.onMessage?.(args[0]);
    return Reflect.apply(send, transport, args);
  };
  transport.onmessage = (...args: [object]) => {
    call.onMessage?.(args[0]);
    if (receive) Reflect.apply(receive, transport, args);
  };
  t.after(() => client.close());
  for (;;) {
    const result = await client.callTool(
      { name: call.tool, arguments: call.arguments },
      { signal: call.signal, timeout: call.timeout, onprogress: call.handlesProgress ? () => {} : undefined },
    );
    const ended = outcome(client.getNegotiatedProtocolVersion(), result);
    if (!(call.callsAgain && ended.text.startsWith("This call is not finished"))) return ended;
  }
};

export const python: OfficialClient = async (t, call) => {
  const script = join(import.meta.dirname, "client.py");
  const child = spawn("python", [script, JSON.stringify(call)], { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill());
  for await (const line of createInterface(child.stdout)) {
    const event = JSON.parse(line);
    if (event.result) return outcome(event.revision, event.result);
    child.stdin.write(`${JSON.stringify(await call.answer(event.question))}\n`);
  }
  throw new Error("the Python client gave no result");
};

export const CLIENTS = Object.entries({ Python: python, TypeScript: typescript });
