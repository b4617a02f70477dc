import { build, print, type Value } from "../../expression-lang/index.ts";
import { nameIn, parseWithBlanks, variableOrBlank } from "../../engine/rules/blanks.ts";
import { type Operand, readOperand, writeOperand } from "../../engine/rules/rule-rows.ts";

/** How an update gets its new value, in the few ways that need no formula. */
export type ValuePlan =
  | { way: "value"; value: Value | undefined }
  | { way: "variable"; variable: string }
  | { way: "add" | "subtract"; amount: Operand }
  | { way: "ask"; question: string }
  | { way: "clear" };

/** `target` is the variable being set. Undefined if the source needs the formula view. */
export function readPlan(source: string, target: string): ValuePlan | undefined {
  if (source.trim() === "") return { way: "value", value: undefined };
  const tree = parseWithBlanks(source);
  if (tree?.type === "literal")
    return tree.value === null ? { way: "clear" } : { way: "value", value: tree.value };
  if (tree?.type === "llm") return { way: "ask", question: tree.question };
  if (tree?.type === "binary") {
    const way = tree.operator === "+" ? "add" : tree.operator === "-" ? "subtract" : undefined;
    const amount = readOperand(tree.right);
    const counts =
      amount && ("variable" in amount || amount.value === undefined || typeof amount.value === "number");
    return way && counts && nameIn(tree.left) === target ? { way, amount } : undefined;
  }
  const variable = nameIn(tree);
  return variable === undefined ? undefined : { way: "variable", variable };
}

export function writePlan(plan: ValuePlan, target: string): string {
  switch (plan.way) {
    case "value":
      return plan.value === undefined ? "" : print(build.literal(plan.value));
    case "variable":
      return print(variableOrBlank(plan.variable));
    case "add":
    case "subtract":
      return print(
        build.binary(plan.way === "add" ? "+" : "-", variableOrBlank(target), writeOperand(plan.amount)),
      );
    case "ask":
      return print(build.llm(plan.question));
    case "clear":
      return print(build.literal(null));
  }
}

export function startPlan(way: ValuePlan["way"]): ValuePlan {
  switch (way) {
    case "value":
      return { way, value: undefined };
    case "variable":
      return { way, variable: "" };
    case "add":
    case "subtract":
      return { way, amount: { value: 1 } };
    case "ask":
      return { way, question: "" };
    case "clear":
      return { way };
  }
}

/** "Add 1" still adds to the variable being set after another one is picked. */
export function retarget(source: string, from: string, to: string): string {
  const plan = readPlan(source, from);
  return plan && "amount" in plan ? writePlan(plan, to) : source;
}
