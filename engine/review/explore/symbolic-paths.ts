import { isJsonObject } from "../../../utils/json.ts";
import {
  build,
  toText,
  valueOf,
  type Expression,
  type Value,
  type ValueType,
} from "../../../expression-lang/index.ts";
import type { CallFact } from "../../document/project.ts";
import { extractedValue, type ListenRequest, type ExtractionField } from "../../call/request.ts";
import { asksModel, constantsIn, namesIn, partsOf, substitute } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";
import { pathTo, type SearchNode, type ObservedEvent } from "./call-tree.ts";

// The symbolic half of concolic execution: each variable of a concrete call, as an expression over the call's inputs.

/** A symbolic input: a value from the setup, the caller, the model or a tool, which a replay may change. */
export interface SymbolicValue {
  /** Its variable name in a `Term`. */
  id: string;
  /** The node whose move or setup supplied it. */
  node: SearchNode;
  value: Value;
  type: ValueType | "any";
  /** Its possible values, if they are enumerated. */
  choices?: readonly Value[];
  mayBeUnset: boolean;
  from:
    | { type: "input" | "answer" | "argument"; name: string }
    | { type: "fact"; fact: CallFact }
    | { type: "keys"; keypad: NonNullable<ListenRequest["keypad"]> };
}

/** An expression whose only variables are `symbols`. */
export interface Term {
  tree: Expression;
  symbols: readonly SymbolicValue[];
}

/** The symbolic store, by variable. A variable that is absent has its concrete value. */
type Store = ReadonlyMap<string, Term>;
type FormulaEvent = Extract<ObservedEvent, { type: "formula" }>;

/** One evaluation of a formula, with the symbolic store at that point. `previous` links the path's evaluations. */
export interface EvaluatedFormula {
  event: FormulaEvent;
  store: Store;
  answer: SymbolicValue | undefined;
  /** The symbols that its result depends on. */
  symbols: readonly SymbolicValue[];
  previous: EvaluatedFormula | undefined;
}

interface Path {
  /** By leg id: the caller's leg and the latest briefing. */
  stores: ReadonlyMap<number, Store>;
  last: EvaluatedFormula | undefined;
  /** The latest move that called a tool. */
  toolCall: SearchNode | undefined;
}

/** A term with more nodes than this is concretized. */
const MOST_PARTS = 40;
const STEERABLE_FACTS: Partial<Record<CallFact, Pick<SymbolicValue, "type" | "choices" | "mayBeUnset">>> = {
  channel: { type: "text", choices: ["phone", "chat"], mayBeUnset: false },
  direction: { type: "text", choices: ["inbound", "outbound"], mayBeUnset: false },
  caller_number: { type: "text", mayBeUnset: true },
  agent_number: { type: "text", mayBeUnset: true },
  call_id: { type: "text", mayBeUnset: false },
  hour: { type: "number", mayBeUnset: false },
};

export class SymbolicPaths {
  readonly #uses: VariableUses;
  readonly #paths = new WeakMap<SearchNode, Path>();
  #count = 0;

  constructor(uses: VariableUses) {
    this.#uses = uses;
  }

  /** The formulas evaluated between a node's parent and the node, in order. */
  evaluatedAt(node: SearchNode): EvaluatedFormula[] {
    if (!this.#paths.has(node))
      for (const at of pathTo(node)) if (!this.#paths.has(at)) this.#paths.set(at, this.#extend(at));
    const earlier = node.parent && this.#paths.get(node.parent)?.last;
    const evaluated: EvaluatedFormula[] = [];
    for (let at = this.#paths.get(node)?.last; at && at !== earlier; at = at.previous) evaluated.unshift(at);
    return evaluated;
  }

  /** A formula as a term, in an evaluation's store. Given `node`, an unasked `llm:` question gets a new symbol. */
  termOf(
    source: string,
    { event, store, answer }: Omit<EvaluatedFormula, "symbols" | "previous">,
    node?: SearchNode,
  ): Term {
    const symbols = new Set<SymbolicValue>();
    const tree = substitute(this.#uses.formulas.tree(source), (leaf) => {
      const asked = source === event.source ? answer : undefined;
      const term =
        leaf.type === "variable"
          ? store.get(leaf.name)
          : ((asked && termFor(asked)) ??
            (node &&
              termFor(
                this.#newSymbol({
                  node,
                  value: null,
                  type: "any",
                  mayBeUnset: false,
                  from: { type: "answer", name: "" },
                }),
              )));
      for (const symbol of term?.symbols ?? []) symbols.add(symbol);
      return (
        term?.tree ?? build.literal(leaf.type === "variable" ? valueOf(event.variables, leaf.name) : null)
      );
    });
    return { tree, symbols: [...symbols] };
  }

  #newSymbol(symbol: Omit<SymbolicValue, "id">): SymbolicValue {
    return { ...symbol, id: `symbol_${this.#count++}` };
  }

  #atStart(node: SearchNode): Store {
    const { setup, leg } = node.state.context;
    const store = new Map<string, Term>();
    for (const name of this.#uses.readers.keys()) {
      const { type = "any", declared } = this.#uses.known.get(name) ?? {};
      const steerable = declared?.fact && STEERABLE_FACTS[declared.fact];
      if (steerable && declared.fact) {
        const { channel, direction, callerNumber, agentNumber, callId } = setup;
        const facts: Partial<Record<CallFact, Value>> = {
          channel,
          direction,
          caller_number: callerNumber,
          agent_number: agentNumber,
          call_id: callId,
        };
        const symbol = this.#newSymbol({
          ...steerable,
          node,
          value: facts[declared.fact] ?? null,
          from: { type: "fact", fact: declared.fact },
        });
        const { tree, symbols } = termFor(symbol);
        store.set(name, {
          tree: type === "text" && symbol.type !== "text" ? build.call("text", tree) : tree,
          symbols,
        });
      } else if (this.#uses.isInput(name)) {
        const value = valueOf(node.events[0]?.variables ?? leg.variables, name);
        // A call's setup can clear an initial value, but that is only worth trying if a formula tests for null.
        const mayBeUnset =
          (declared?.initial ?? null) === null ||
          (this.#uses.readers.get(name) ?? []).flatMap(constantsIn).includes(null);
        store.set(
          name,
          termFor(this.#newSymbol({ node, value, type, mayBeUnset, from: { type: "input", name } })),
        );
      }
    }
    return store;
  }

  /** The term for an extracted field: a new symbol, or the variable's previous value if that symbol is null. */
  #extracted(node: SearchNode, { name, type, choices }: ExtractionField, store: Store): Term {
    const set = node.events.find((event) => event.type === "set" && event.name === name);
    const value = set?.type === "set" ? set.value : null;
    const found = termFor(
      this.#newSymbol({ node, value, type, choices, mayBeUnset: true, from: { type: "answer", name } }),
    );
    const held = this.#uses.known.get(name)?.type ?? "any";
    const stored =
      held === "any" || held === type
        ? found.tree
        : build.call(held === "boolean" ? "bool" : held, found.tree);
    const known = store.get(name);
    const literal = build.literal(valueOf(node.parent?.state.context.leg.variables ?? {}, name));
    const before = known && known.symbols.length < 3 ? known : { tree: literal, symbols: [] };
    const tree = build.if(build.binary("=", found.tree, build.literal(null)), before.tree, stored);
    return { tree, symbols: [...found.symbols, ...before.symbols] };
  }

  #assigned(
    node: SearchNode,
    event: Extract<ObservedEvent, { type: "set" }>,
    path: Path,
    store: Store,
  ): Term | undefined {
    const { name, value } = event;
    const sources = this.#uses.givenBy.get(name);
    for (let at = path.last; sources && at?.event.step === event.step; at = at.previous) {
      const { source, result } = at.event;
      if (!sources.has(source) || result.status !== "value" || result.value !== value) continue;
      // The step's earlier updates are already in the store and in the variables.
      const variables = { ...at.event.variables, ...event.variables };
      const term = this.termOf(source, { ...at, store, event: { ...at.event, variables } });
      return term.symbols.length > 0 && partsOf(term.tree).length <= MOST_PARTS ? term : undefined;
    }
    const { move, parent } = node;
    const request = parent?.state.context.request;
    if (
      move?.type === "keys" &&
      request?.type === "listen" &&
      request.keypad?.entered === "" &&
      move.digits.startsWith(toText(value))
    )
      return termFor(
        this.#newSymbol({
          node,
          value,
          type: "text",
          mayBeUnset: false,
          from: { type: "keys", keypad: request.keypad },
        }),
      );
    const given = path.toolCall?.move?.type === "answer" ? path.toolCall.move.answer.arguments : undefined;
    if (!path.toolCall || !isJsonObject(given) || !Object.entries(given).flat().includes(name))
      return undefined;
    const key = Object.hasOwn(given, name)
      ? name
      : Object.keys(given).find((other) => given[other] === toText(value) && given[other] !== name);
    const type = this.#uses.known.get(name)?.type ?? "any";
    return key === undefined
      ? undefined
      : termFor(
          this.#newSymbol({
            node: path.toolCall,
            value,
            type,
            mayBeUnset: false,
            from: { type: "argument", name: key },
          }),
        );
  }

  #extend(node: SearchNode): Path {
    const { parent, move } = node;
    const path: Path = {
      ...(parent
        ? (this.#paths.get(parent) as Path)
        : { stores: new Map([[0, this.#atStart(node)]]), last: undefined, toolCall: undefined }),
    };
    const storeOf = (leg: number): Store => path.stores.get(leg) ?? (path.stores.get(0) as Store);
    const put = (leg: number, name: string, term: Term | undefined): void => {
      const store = new Map(storeOf(leg));
      if (term) store.set(name, term);
      else store.delete(name);
      path.stores = new Map([
        [0, storeOf(0)],
        [leg, store],
      ]);
    };

    const request = parent?.state.context.request;
    const given = move?.type === "answer" ? move.answer : undefined;
    const filled = new Set<string>();
    let answer: SymbolicValue | undefined;
    if (given?.tool !== undefined) path.toolCall = node;
    if (given && request?.type === "extract" && request.expression) {
      const [type, value] = [
        request.wanted[0]?.type ?? "any",
        extractedValue(given, "answer") ?? null,
      ] as const;
      answer = this.#newSymbol({
        node,
        value,
        type,
        mayBeUnset: false,
        from: { type: "answer", name: "answer" },
      });
    } else if (parent && given && (request?.type === "extract" || request?.type === "outside")) {
      const failed = request.type === "outside" && given.outcome !== request.outcomes[0]?.id && !given.values;
      const leg = parent.state.context.leg.id;
      for (const field of failed ? [] : (request.wanted ?? [])) {
        if (!this.#uses.readers.has(field.name) || this.#uses.known.get(field.name)?.setBy.length === 0)
          continue;
        put(leg, field.name, this.#extracted(node, field, storeOf(leg)));
        if (node.events[0]?.type === "set") filled.add(field.name);
      }
    }

    for (const event of node.events) {
      const store = storeOf(event.leg);
      if (event.type === "formula") {
        const tree = this.#uses.formulas.tree(event.source);
        const asked = answer && asksModel(tree) && event.answer !== undefined ? answer : undefined;
        const symbols = [
          ...namesIn(tree).flatMap((name) => store.get(name)?.symbols ?? []),
          ...(asked ? [asked] : []),
        ];
        path.last = { event, store, answer: asked, symbols, previous: path.last };
      } else if (event.type === "set" && this.#uses.readers.has(event.name)) {
        const term = this.#assigned(node, event, path, store);
        if (term || !(filled.delete(event.name) && event.step === request?.step))
          put(event.leg, event.name, term);
      }
    }
    return path;
  }
}

function termFor(symbol: SymbolicValue): Term {
  return { tree: build.variable(symbol.id), symbols: [symbol] };
}
