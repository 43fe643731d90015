// The agents that take one prompt and talk to the mock model. Each gets an empty home, and only the settings
// that name its model and its server, allow the server's tools and keep it off the network.

import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { promisify } from "node:util";
import { scratch } from "../support/servers.ts";
import type { Job, Server } from "./job.ts";
import { type Model, mockModel } from "./model.ts";

interface Setup {
  command: [string, ...string[]];
  env: Record<string, string>;
  /** The path of the settings file, from the home folder. */
  file: string;
  settings: object;
}

function headless(setup: (server: Server, model: string) => Setup) {
  return async (t: TestContext, job: Job): Promise<Model> => {
    const [home, model] = [scratch(), await mockModel(t, job)];
    const { command, env, file, settings } = setup(job.server, model.origin);
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), JSON.stringify(settings));
    const running = promisify(execFile)(command[0], command.slice(1), {
      env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...env },
      cwd: job.folder,
      signal: t.signal,
    });
    // An agent reads its standard input to the end, as more of the prompt.
    running.child.stdin?.end();
    await running;
    return model;
  };
}

export const claudeCode = headless((server, model) => ({
  command: ["claude", "--allowedTools", "mcp__tested", "-p", "Go"],
  env: {
    ANTHROPIC_BASE_URL: model,
    ANTHROPIC_API_KEY: "mock",
    ENABLE_TOOL_SEARCH: "false",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  },
  file: ".claude.json",
  settings: { mcpServers: { tested: { type: "url" in server ? "http" : "stdio", ...server } } },
}));

export const geminiCli = headless((server, model) => ({
  command: ["gemini", "--model", "gemini-2.5-flash", "-p", "Go"],
  env: { GOOGLE_GEMINI_BASE_URL: model, GEMINI_API_KEY: "mock" },
  file: ".gemini/settings.json",
  settings: {
    mcpServers: { tested: { type: "url" in server ? "http" : "stdio", ...server, trust: true } },
    security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
    privacy: { usageStatisticsEnabled: false },
  },
}));

export const opencode = headless((server, model) => ({
  command: ["opencode", "run", "Go"],
  env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_DEFAULT_PLUGINS: "1" },
  file: ".config/opencode/opencode.json",
  settings: {
    model: "mock/mock",
    provider: {
      mock: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${model}/v1`, apiKey: "mock" },
        models: { mock: {} },
      },
    },
    mcp: {
      tested:
        "url" in server
          ? { type: "remote", ...server }
          : { type: "local", command: [server.command], environment: server.env },
    },
  },
}));
