import {
  build,
  toText,
  valueOf,
  type Expression,
  type Value,
  type ValueType,
} from "../../../expression-lang/index.ts";
import { isJsonObject } from "../../../utils/json.ts";
import type { CallFact } from "../../document/project.ts";
import { extractedValue, type ListenRequest, type ExtractionField } from "../../call/request.ts";
import { asksModel, constantsIn, namesIn, partsOf, substitute } from "../formulas.ts";
import type { VariableUses } from "../variable-uses.ts";
import { pathTo, type Moment, type Seen } from "./call-tree.ts";

// The variables of one call, as formulas over the values that came from outside and could have been others.

/** A value that came from outside. */
export interface Free {
  /** The name that formulas know it by. */
  id: string;
  /** The moment whose move, or setup, gave it. */
  moment: Moment;
  value: Value;
  type: ValueType | "any";
  /** All that it can be, if that is a short list. */
  choices?: readonly Value[];
  mayBeUnset: boolean;
  from:
    | { type: "input" | "answer" | "argument"; name: string }
    | { type: "fact"; fact: CallFact }
    | { type: "keys"; keypad: NonNullable<ListenRequest["keypad"]> };
}

export interface Term {
  tree: Expression;
  frees: readonly Free[];
}

type Store = ReadonlyMap<string, Term>;
type Formula = Extract<Seen, { type: "formula" }>;

/** A formula that a call worked out, with how things stood then. */
export interface Worked {
  seen: Formula;
  store: Store;
  answer: Free | undefined;
  /** The free values that its result depends on. */
  frees: readonly Free[];
  before: Worked | undefined;
}

interface Path {
  /** For the caller's leg, and for the latest briefing. */
  stores: ReadonlyMap<number, Store>;
  last: Worked | undefined;
  /** The latest move that called a tool. */
  toolCall: Moment | undefined;
}

/** Past this size a value is taken as it is. */
const MOST_PARTS = 40;
const STEERABLE_FACTS: Partial<Record<CallFact, Pick<Free, "type" | "choices" | "mayBeUnset">>> = {
  channel: { type: "text", choices: ["phone", "chat"], mayBeUnset: false },
  direction: { type: "text", choices: ["inbound", "outbound"], mayBeUnset: false },
  caller_number: { type: "text", mayBeUnset: true },
  agent_number: { type: "text", mayBeUnset: true },
  call_id: { type: "text", mayBeUnset: false },
  hour: { type: "number", mayBeUnset: false },
};

export class PathFormulas {
  readonly #uses: VariableUses;
  readonly #paths = new WeakMap<Moment, Path>();
  #count = 0;

  constructor(uses: VariableUses) {
    this.#uses = uses;
  }

  /** The formulas that were worked out on the way from a moment's parent, in order. */
  workedAt(moment: Moment): Worked[] {
    if (!this.#paths.has(moment))
      for (const at of pathTo(moment)) if (!this.#paths.has(at)) this.#paths.set(at, this.#extend(at));
    const earlier = moment.parent && this.#paths.get(moment.parent)?.last;
    const worked: Worked[] = [];
    for (let at = this.#paths.get(moment)?.last; at && at !== earlier; at = at.before) worked.unshift(at);
    return worked;
  }

  /** A formula over free values alone, as it would stand at `worked`. A question not yet asked gets a free value too. */
  termOf(source: string, { seen, store, answer }: Omit<Worked, "frees" | "before">, moment?: Moment): Term {
    const frees = new Set<Free>();
    const tree = substitute(this.#uses.formulas.tree(source), (leaf) => {
      const asked = source === seen.source ? answer : undefined;
      const term =
        leaf.type === "variable"
          ? store.get(leaf.name)
          : ((asked && termFor(asked)) ??
            (moment &&
              termFor(
                this.#free({
                  moment,
                  value: null,
                  type: "any",
                  mayBeUnset: false,
                  from: { type: "answer", name: "" },
                }),
              )));
      for (const free of term?.frees ?? []) frees.add(free);
      return (
        term?.tree ?? build.literal(leaf.type === "variable" ? valueOf(seen.variables, leaf.name) : null)
      );
    });
    return { tree, frees: [...frees] };
  }

  #free(free: Omit<Free, "id">): Free {
    return { ...free, id: `free_${this.#count++}` };
  }

  #atStart(moment: Moment): Store {
    const { setup, leg } = moment.state.context;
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
        const free = this.#free({
          ...steerable,
          moment,
          value: facts[declared.fact] ?? null,
          from: { type: "fact", fact: declared.fact },
        });
        const { tree, frees } = termFor(free);
        store.set(name, {
          tree: type === "text" && free.type !== "text" ? build.call("text", tree) : tree,
          frees,
        });
      } else if (this.#uses.isInput(name)) {
        const value = valueOf(moment.seen[0]?.variables ?? leg.variables, name);
        // Whoever starts a call can clear a starting value, but that is only worth trying if a formula asks.
        const mayBeUnset =
          (declared?.initial ?? null) === null ||
          (this.#uses.readers.get(name) ?? []).flatMap(constantsIn).includes(null);
        store.set(
          name,
          termFor(this.#free({ moment, value, type, mayBeUnset, from: { type: "input", name } })),
        );
      }
    }
    return store;
  }

  /** A value that the model or a tool found, or else the one from before. */
  #found(moment: Moment, { name, type, choices }: ExtractionField, store: Store): Term {
    const set = moment.seen.find((seen) => seen.type === "set" && seen.name === name);
    const value = set?.type === "set" ? set.value : null;
    const found = termFor(
      this.#free({ moment, value, type, choices, mayBeUnset: true, from: { type: "answer", name } }),
    );
    const held = this.#uses.known.get(name)?.type ?? "any";
    const stored =
      held === "any" || held === type
        ? found.tree
        : build.call(held === "boolean" ? "bool" : held, found.tree);
    const known = store.get(name);
    const literal = build.literal(valueOf(moment.parent?.state.context.leg.variables ?? {}, name));
    const before = known && known.frees.length < 3 ? known : { tree: literal, frees: [] };
    const tree = build.if(build.binary("=", found.tree, build.literal(null)), before.tree, stored);
    return { tree, frees: [...found.frees, ...before.frees] };
  }

  #setFrom(moment: Moment, seen: Extract<Seen, { type: "set" }>, path: Path, store: Store): Term | undefined {
    const { name, value } = seen;
    const sources = this.#uses.givenBy.get(name);
    for (let at = path.last; sources && at?.seen.step === seen.step; at = at.before) {
      const { source, result } = at.seen;
      if (!sources.has(source) || result.status !== "value" || result.value !== value) continue;
      // Earlier updates of the same step are in the store by now, and in the variables.
      const variables = { ...at.seen.variables, ...seen.variables };
      const term = this.termOf(source, { ...at, store, seen: { ...at.seen, variables } });
      return term.frees.length > 0 && partsOf(term.tree).length <= MOST_PARTS ? term : undefined;
    }
    const { move, parent } = moment;
    const request = parent?.state.context.request;
    if (
      move?.type === "keys" &&
      request?.type === "listen" &&
      request.keypad?.entered === "" &&
      move.digits.startsWith(toText(value))
    )
      return termFor(
        this.#free({
          moment,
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
          this.#free({
            moment: path.toolCall,
            value,
            type,
            mayBeUnset: false,
            from: { type: "argument", name: key },
          }),
        );
  }

  #extend(moment: Moment): Path {
    const { parent, move } = moment;
    const path: Path = {
      ...(parent
        ? (this.#paths.get(parent) as Path)
        : { stores: new Map([[0, this.#atStart(moment)]]), last: undefined, toolCall: undefined }),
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
    let answer: Free | undefined;
    if (given?.tool !== undefined) path.toolCall = moment;
    if (given && request?.type === "extract" && request.expression) {
      const [type, value] = [
        request.wanted[0]?.type ?? "any",
        extractedValue(given, "answer") ?? null,
      ] as const;
      answer = this.#free({
        moment,
        value,
        type,
        mayBeUnset: false,
        from: { type: "answer", name: "answer" },
      });
    } else if (parent && given && (request?.type === "extract" || request?.type === "outside")) {
      const failed = request.type === "outside" && given.outcome !== request.outcomes[0]?.id && !given.values;
      const leg = parent.state.context.leg.id;
      for (const wanted of failed ? [] : (request.wanted ?? [])) {
        if (!this.#uses.readers.has(wanted.name) || this.#uses.known.get(wanted.name)?.setBy.length === 0)
          continue;
        put(leg, wanted.name, this.#found(moment, wanted, storeOf(leg)));
        if (moment.seen[0]?.type === "set") filled.add(wanted.name);
      }
    }

    for (const seen of moment.seen) {
      const store = storeOf(seen.leg);
      if (seen.type === "formula") {
        const tree = this.#uses.formulas.tree(seen.source);
        const asked = answer && asksModel(tree) && seen.answer !== undefined ? answer : undefined;
        const frees = [
          ...namesIn(tree).flatMap((name) => store.get(name)?.frees ?? []),
          ...(asked ? [asked] : []),
        ];
        path.last = { seen, store, answer: asked, frees, before: path.last };
      } else if (seen.type === "set" && this.#uses.readers.has(seen.name)) {
        const term = this.#setFrom(moment, seen, path, store);
        if (term || !(filled.delete(seen.name) && seen.step === request?.step))
          put(seen.leg, seen.name, term);
      }
    }
    return path;
  }
}

function termFor(free: Free): Term {
  return { tree: build.variable(free.id), frees: [free] };
}
