// What a test asks of an agent. Importing this checks that the agents can reach nothing but loopback.

import assert from "node:assert/strict";
import { networkInterfaces } from "node:os";
import type { TestContext } from "node:test";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "run this through scripts/test-interop");

export const NOT_FINISHED = "This call is not finished";

export type Server =
  { command: string; env: Record<string, string> } | { url: string; headers: Record<string, string> };

export interface Question {
  mode: string;
  url: string;
}

export interface Job {
  server: Server;
  /** The working folder of the agent, and so of a server on stdio. */
  folder: string;
  tool: string;
  arguments: object;
  /** Answers a question that the agent shows. Only Codex shows any with nobody at its terminal. */
  answer(question: Question): object;
  /** Gets each result of the tool. The agent goes on when this is done. */
  onResult?(result: string): Promise<void>;
}

/** Calls the tool, and calls it again for as long as the result says to. It gives the text of every result. */
export type Agent = (t: TestContext, job: Job) => Promise<{ results: string[] }>;
