// The `guard` example in front of another server, with the official TypeScript client.

import { realpathSync } from "node:fs";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { type CallToolResult, Client, type ClientCapabilities } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Mode } from "./clients.ts";
import { launcher } from "./local.ts";
import { program, scratch } from "./servers.ts";

export function textOf(result: CallToolResult): string {
  return result.content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

/** `args` are the guard's own. `prepare` gets the client before it connects. */
export async function guarded(
  t: TestContext,
  args: string[],
  { mode = "legacy" as Mode, capabilities = {} as ClientCapabilities, prepare = (_: Client) => {} } = {},
) {
  const browser = launcher();
  const client = new Client(
    { name: "elicit-interop", version: "1" },
    { capabilities, ...(mode === "auto" && { versionNegotiation: { mode } }) },
  );
  prepare(client);
  const env = { BROWSER: browser.program };
  await client.connect(new StdioClientTransport({ command: program("guard"), args, env, stderr: "ignore" }));
  t.after(() => client.close());
  const call = async (name: string, args: Record<string, unknown> = {}) =>
    textOf(await client.callTool({ name, arguments: args }));
  return { client, browser, call };
}

const FILESYSTEM = fileURLToPath(
  import.meta.resolve("@modelcontextprotocol/server-filesystem/dist/index.js"),
);

/** The official filesystem server behind the guard, on a new folder. */
export async function guardedFolder(t: TestContext, args: string[] = []) {
  const folder = realpathSync(scratch());
  return { folder, ...(await guarded(t, [...args, "--", process.execPath, FILESYSTEM, folder])) };
}
