// The official suite. A warning fails here too: several scenarios can report nothing worse.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { REVISIONS } from "../support/clients.ts";
import { fixtures, scratch } from "../support/servers.ts";

const SCENARIOS = {
  [REVISIONS.legacy]: ["tools-call-elicitation", "elicitation-sep1034-defaults", "elicitation-sep1330-enums"],
  [REVISIONS.auto]: [
    "basic-elicitation",
    "basic-list-roots",
    "basic-sampling",
    "capability-check",
    "ignore-extra-params",
    "missing-input-response",
    "multi-round",
    "multiple-input-requests",
    "non-tool-request",
    "request-state",
    "result-type",
    "tampered-state",
    "unsupported-methods",
    "validate-input",
  ].map((name) => `input-required-result-${name}`),
};

interface Check {
  id: string;
  status: string;
}

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    test(`the scenario ${scenario} passes on ${revision}`, async (t) => {
      const [{ origin }, results] = [await fixtures(t), scratch()];
      const url = `${origin}/${scenario.endsWith("ignore-extra-params") ? "stateless" : "mcp"}`;
      const flags = [
        "--url",
        url,
        "--scenario",
        scenario,
        "--spec-version",
        revision,
        "--output-dir",
        results,
      ];
      const run = spawnSync("conformance", ["server", ...flags], { encoding: "utf8" });

      const files = globSync(`${results}/*/checks.json`);
      const checks = files.flatMap((file): Check[] => JSON.parse(readFileSync(file, "utf8")));
      assert.deepEqual(
        checks.filter(({ status }) => status !== "SUCCESS"),
        [],
      );
      assert.equal(run.status, 0, run.stdout + run.stderr);
      assert.ok(
        checks.some(({ id }) => !id.startsWith("wire-schema")),
        "the scenario ran no check of its own",
      );
      t.diagnostic(`checks: ${checks.length}`);
    });
  }
}
