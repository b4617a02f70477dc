import fc from "fast-check";
import { expect, test } from "vitest";
import { build, check, compile, print, toText } from "../../expression-lang/index.ts";
import { contextOf } from "../../nodes/scripted-call.testing.ts";
import { runCode } from "./drawn.testing.ts";
import { ruleFromEquations } from "./read/equations.ts";
import { RetellVariableReader } from "./read/variables.ts";
import { rulesCode, updateCode } from "./write/code.ts";
import { equationCondition } from "./write/equations.ts";
import { RetellVariableWriter } from "./write/variables.ts";

const TYPES = { n: "number", m: "number", s: "text", t: "text", b: "boolean" };
const writerFor = (initials = {}) =>
  new RetellVariableWriter(
    contextOf([], {
      variables: Object.entries(TYPES).map(([name, type]) => ({ name, type, initial: initials[name] })),
    }),
  );
const variables = writerFor();

const number = fc.oneof(
  fc.integer({ min: -3, max: 3 }),
  fc.integer({ min: -1e9, max: 1e9 }).map((whole) => whole / 1000),
  fc.constantFrom(0.1, 0.2, 19.99, 1e-7, 0.000_012_345, 1e15, 9e15, 1e21),
);
const text = fc.oneof(
  fc.constantFrom(
    "",
    "a",
    "Yes",
    " 007 ",
    "5",
    "5.0",
    "1,5",
    "true",
    '"; fail(); "',
    "*/ `${dv}` \\",
    "</script>\u2028",
  ),
  fc.string({ unit: "binary", maxLength: 3 }),
);
const values = fc.record({ n: number, m: number, s: text, t: text, b: fc.boolean() }, { requiredKeys: [] });
const asText = (given) =>
  Object.fromEntries(Object.entries(given).map(([name, value]) => [name, toText(value)]));

const leaf = (literals, ...names) =>
  fc.oneof(literals.map(build.literal), fc.constantFrom(...names).map(build.variable));
const binary = (operators, side) =>
  fc.tuple(fc.constantFrom(...operators), side, side).map((parts) => build.binary(...parts));
const call = (names, ...args) =>
  fc.tuple(fc.constantFrom(...names), ...args).map((parts) => build.call(...parts));
const COMPARISONS = ["=", "!=", "<", "<=", ">", ">="];

const formulas = fc.letrec((tie) => {
  const [numeric, textual, logical, any] = ["numeric", "textual", "logical", "any"].map(tie);
  const either = (side) => fc.tuple(logical, side, side).map((parts) => build.if(...parts));
  const oneOf = (...options) => fc.oneof({ maxDepth: 4, depthIdentifier: "formula" }, ...options);
  return {
    numeric: oneOf(
      leaf(number, "n", "m"),
      { weight: 3, arbitrary: binary(["+", "-", "*", "/"], numeric) },
      call(["round"], numeric, leaf(fc.integer({ min: -2, max: 3 }), "m")),
      call(["number"], any),
      call(["length"], textual),
      numeric.map((operand) => build.unary("-", operand)),
      either(numeric),
    ),
    textual: oneOf(
      leaf(text, "s", "t"),
      binary(["+"], textual),
      call(["text"], any),
      call(["lower", "upper", "trim"], textual),
      either(textual),
    ),
    logical: oneOf(
      leaf(fc.boolean(), "b"),
      binary(COMPARISONS, numeric),
      binary(COMPARISONS, textual),
      binary(["and", "or"], logical),
      binary(["=", "!=", "+", "<"], any),
      logical.map((operand) => build.unary("not", operand)),
      call(["bool", "is_number"], any),
      call(["contains", "starts_with", "ends_with"], textual, textual),
    ),
    any: oneOf(fc.constant(build.literal(null)), numeric, textual, logical),
  };
});

function stored({ fields }, dv) {
  const result = runCode(fields.code, dv);
  const entries = Object.entries(fields.response_variables).map(([name, path]) => [name, result[path]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

const update = (given, ...pairs) =>
  stored(
    updateCode(
      pairs.map(([variable, value]) => ({ variable, value })),
      "failed",
      variables,
    ),
    given,
  );

test("an update's code gives what the evaluator gives, and fails when it fails", () => {
  let succeeded = 0;
  const property = fc.property(formulas.any.map(print), values, (source, given) => {
    const ours = compile(source)(given);
    if (ours.status === "value") succeeded++;
    expect(update(asText(given), ["result", source])).toEqual(
      ours.status === "value" ? { result: toText(ours.value), failed: "false" } : { failed: "true" },
    );
  });
  fc.assert(property, { seed: 6, numRuns: 3000 });
  expect(succeeded).toBeGreaterThan(1500);
});

test("a rule's code is true exactly when the rule holds", () => {
  const property = fc.property(formulas.logical.map(print), values, (source, given) => {
    const generated = rulesCode([{ variable: "rule", source }], variables);
    expect(stored(generated, asText(given)).rule).toBe(String(compile(source)(given).value === true));
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});

test("a rule that is written as equations means the same when they are read back", () => {
  const initials = { m: 1, t: "a" };
  const writer = writerFor(initials);
  const side = fc.oneof(
    leaf(number, "n", "m"),
    leaf(text, "s", "t"),
    leaf(fc.constantFrom(null, true), "b"),
    call(["text", "number"], leaf(text, "s", "t", "n")),
  );
  const clause = fc.oneof(
    binary(COMPARISONS, side),
    call(["contains"], side, side),
    fc.constantFrom(build.variable("b"), build.unary("not", build.variable("b"))),
  );
  const scope = { typeOf: (name) => TYPES[name], names: () => [] };
  const rules = fc.oneof(clause, binary(["and", "or"], clause)).map(print);
  const lowered = rules.filter(
    (source) =>
      check(source, scope, "boolean").problems.length === 0 &&
      equationCondition(source, writer) !== undefined,
  );
  const property = fc.property(lowered, values, (source, some) => {
    const given = { ...initials, ...some };
    const readBack = ruleFromEquations(
      equationCondition(source, writer),
      new RetellVariableReader([], null),
      () => undefined,
    );
    expect(compile(readBack)(asText(given)).value).toBe(compile(source)(given).value === true);
  });
  fc.assert(property, { seed: 8, numRuns: 3000 });
});

test("a later update sees an earlier one, and one failure stops them all", () => {
  expect(update({ n: "0.1" }, ["n", "n + 0.2"], ["s", "text(n * 10)"])).toEqual({
    n: "0.3",
    s: "3",
    failed: "false",
  });
  expect(update({ n: "1" }, ["n", "n + 1"], ["m", "n / 0"])).toEqual({ failed: "true" });
});

test("the model's answer is used once", () => {
  const generated = updateCode([{ variable: "n", value: 'llm: "How many?" + 1' }], "failed", writerFor());
  expect(generated.questions).toEqual([{ type: "number", name: "model_answer", description: "How many?" }]);
  expect(stored(generated, { model_answer: "2" })).toEqual({ n: "3", model_answer: "", failed: "false" });
  expect(stored(generated, { model_answer: "" }).failed).toBe("true");
});
