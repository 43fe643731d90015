// pydantic and zod write schemas for ordinary models. We load each, and judge answers as its author does.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { z } from "zod";
import { program, scratch } from "../support/servers.ts";

type Answer = Record<string, unknown>;

interface Schema {
  properties?: Record<string, unknown>;
}

/** Each is tried in each field. Null and "" are left out: the manual makes them blanks. */
const VALUES = [
  ...[true, false, -1, 0, 0.5, 1, 3, 4, 5, 30, 30.5],
  ...["s", "l", "x", "ERASE", "erase", "Tromsø", "Trondheim", "true"],
  ...[
    "2027-03-14",
    "2027-02-30",
    "2027-03-14T18:30:00+01:00",
    "2027-03-14T18:30:00",
    "https://example.com/a",
  ],
  ...[[], ["s"], ["l", "s"], ["x"]],
];

/** The example, and the example with one field left out, changed or added. */
function answers(schema: Schema, example: Answer): Answer[] {
  const changed = Object.keys(schema.properties ?? {}).flatMap((name) =>
    [undefined, ...VALUES].map((value) => ({ ...example, [name]: value })),
  );
  return JSON.parse(JSON.stringify([example, { ...example, unknown: 1 }, ...changed]));
}

/** Runs the `check` example on a schema, and perhaps an answer. */
function checker(requestedSchema: object) {
  const folder = scratch();
  const [request, response] = [join(folder, "request.json"), join(folder, "response.json")];
  const params = { message: "Please fill this in", requestedSchema };
  writeFileSync(request, JSON.stringify({ method: "elicitation/create", params }));
  return (content?: Answer): { outcome: string; error?: string } => {
    writeFileSync(response, JSON.stringify({ action: "accept", content }));
    const files = content ? [request, response] : [request];
    return JSON.parse(spawnSync(program("check"), files, { encoding: "utf8" }).stdout);
  };
}

function agree(schema: Schema, example: Answer, judge: (all: Answer[]) => boolean[]) {
  const check = checker(schema);
  assert.deepEqual(check(), { outcome: "valid_request" });
  const all = answers(schema, example);
  const theirs = judge(all);
  assert.ok(theirs[0] && theirs.includes(false), "both verdicts occur");
  const disputed = all.filter((answer, at) => (check(answer).outcome === "accepted") !== theirs[at]);
  assert.deepEqual(disputed, []);
}

function pydantic(args: string[], input?: unknown) {
  const script = join(import.meta.dirname, "../support/pydantic_models.py");
  const options = { input: JSON.stringify(input), encoding: "utf8" } as const;
  return JSON.parse(execFileSync("python", [script, ...args], options));
}

for (const { model, writer, schema, example } of pydantic([])) {
  test(`we agree with pydantic on ${model}, as ${writer} writes it`, () => {
    // Python holds 1 equal to True, so pydantic takes it for `Literal[True]`, against its own schema.
    const judge = (all: Answer[]) =>
      pydantic([model], all).map((valid: boolean, at: number) => valid && all[at]?.understood !== 1);
    agree(schema, example, judge);
  });
}

const ZOD: Record<string, [z.ZodType, Answer]> = {
  Proceed: [z.strictObject({ ok: z.boolean() }).meta({ title: "Proceed" }), { ok: true }],
  Parcel: [
    z.strictObject({
      town: z
        .string()
        .min(2)
        .max(6)
        .meta({ examples: ["Bergen"] }),
      kilos: z.number().positive().max(30),
      boxes: z.int().positive().lt(5).optional(),
      site: z.url().describe("For tracking").optional(),
    }),
    { town: "Oslo", kilos: 2.5 },
  ],
  Erase: [
    z.strictObject({ word: z.literal("ERASE"), understood: z.literal(true), passes: z.literal(3) }),
    { word: "ERASE", understood: true, passes: 3 },
  ],
  Order: [
    z.looseObject({
      size: z.enum(["s", "l"]),
      titled: z.union([z.literal("s").meta({ title: "Small" }), z.literal("l").meta({ title: "Large" })]),
      spares: z.array(z.enum(["s", "l"])).min(1),
      count: z.int32().default(1),
    }),
    { size: "s", titled: "l", spares: ["s"] },
  ],
};

for (const [name, [model, example]] of Object.entries(ZOD)) {
  for (const target of ["draft-2020-12", "draft-7", "draft-4"]) {
    test(`we agree with zod on ${name}, in ${target}`, () => {
      const judge = (all: Answer[]) => all.map((answer) => model.safeParse(answer).success);
      agree(z.toJSONSchema(model, { target, io: "input" }), example, judge);
    });
  }
}

test("what we cannot enforce in zod's schemas is refused by name", () => {
  const fields = [
    [z.email(), "`pattern`"],
    [z.string().regex(/^a/), "`pattern`"],
    [z.number().multipleOf(5), "`multipleOf`"],
    [z.literal([1, 2]), "`enum`"],
  ] as const;
  for (const [field, keyword] of fields) {
    const { error } = checker(z.toJSONSchema(z.object({ x: field })))();
    assert.ok(error?.startsWith(`field \`x\`: ${keyword} is not supported`), error);
  }
});
