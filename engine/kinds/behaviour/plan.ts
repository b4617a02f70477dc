import { WeakCache } from "../../../utils/weak-cache.ts";
import { compile, variablesIn, type ValueType } from "../../../expression-lang/index.ts";
import type { Step } from "../../document/project.ts";
import { graphOf, type Graph, type Vertex } from "../graph.ts";
import type { AgentProfile, ProjectContext } from "../kind.ts";
import { agentOf } from "../traits.ts";
import { projectVariables, type KnownVariable } from "../variable-scope.ts";
import { anywhereRoutes, ownRoutes, type Route } from "./routes.ts";
import type { Watcher } from "./watch.ts";

export interface Formula {
  evaluate: ReturnType<typeof compile>;
  reads: readonly string[];
}

/** Data derived from a project and cached, shared by all its calls. */
export class CallPlan {
  readonly ctx: ProjectContext;
  readonly graph: Graph;
  readonly variables: ReadonlyMap<string, KnownVariable>;
  /** The variables that are bound to a call fact. */
  readonly factNames: readonly string[];
  readonly watcher: Watcher | undefined;
  readonly #formulas = new Map<string, Formula>();
  readonly #agents = new WeakCache<Step, AgentProfile | undefined>();
  readonly #routes = new WeakCache<Step | Step[], Route[]>();

  constructor(ctx: ProjectContext, watcher?: Watcher) {
    this.watcher = watcher;
    this.ctx = ctx;
    this.graph = graphOf(ctx);
    this.variables = projectVariables(ctx);
    this.factNames = [...this.variables.values()].flatMap(({ name, declared }) =>
      declared?.fact ? [name] : [],
    );
  }

  vertex(id: string): Vertex {
    const vertex = this.graph.vertices.get(id);
    if (!vertex) throw new Error(`This call belongs to another project: there is no step "${id}".`);
    return vertex;
  }

  step(id: string): Step {
    return this.vertex(id).step;
  }

  agent(id: string): AgentProfile | undefined {
    const step = this.graph.vertices.get(id)?.step;
    return step && this.#agents.get(step, () => agentOf(this.ctx, step));
  }

  routes(id: string): Route[] {
    const step = this.step(id);
    return this.#routes.get(step, () => ownRoutes(this.ctx, step));
  }

  /** The from-anywhere routes of a transfer's briefing or, with null, of the caller's leg. */
  anywhereRoutes(transfer: string | null): Route[] {
    const steps = (transfer === null ? this.graph : this.graph.briefings.get(transfer))?.anywhere ?? [];
    return this.#routes.get(steps, () => anywhereRoutes(this.ctx, steps));
  }

  formula(source: string, expected?: ValueType): Formula {
    const key = `${expected}:${source}`;
    let formula = this.#formulas.get(key);
    if (!formula) {
      const evaluate = compile(source, { expected, typeOf: (name) => this.variables.get(name)?.type });
      formula = { evaluate, reads: variablesIn(source).map(({ name }) => name) };
      this.#formulas.set(key, formula);
    }
    return formula;
  }
}
