import { Variable } from "lucide-react";
import type { ReactElement } from "react";
import { own } from "../../../utils/json.ts";
import { Call } from "../../../engine/kinds/behaviour/call.ts";
import type { CallPlan } from "../../../engine/kinds/behaviour/plan.ts";
import type { CallContext, Leg } from "../../../engine/call/state.ts";
import type { BranchProps } from "../../run/props.ts";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { endOfTurn, type Snapshot } from "../../run/snapshots.ts";
import { showValue } from "../wording.ts";

interface LegProps {
  title: string;
  plan: CallPlan;
  context: CallContext;
  leg: Leg;
  /** The call before the reviewer's last answer. */
  earlier: CallContext;
}

function LegVariables({ title, plan, context, leg, earlier }: LegProps): ReactElement {
  const before = ([earlier.leg, earlier.held].find((other) => other?.id === leg.id) ?? earlier.leg).variables;
  const call = new Call(plan, { ...context, leg });
  const declared = plan.ctx.project.variables.map(({ name }) => name);
  const names = [
    ...new Set([...Object.keys(leg.variables).toReversed(), ...Object.keys(leg.deferred), ...declared]),
  ];
  return (
    <section aria-label={title}>
      <h3 className="section-title">{title}</h3>
      <dl className="call-values">
        {names.map((name) => {
          const [was, stored] = [before, leg.variables].map((variables) => own(variables, name) ?? null);
          const value = call.variable(name);
          const coming = own(leg.deferred, name);
          return (
            <div key={name} data-changed={was !== stored || undefined}>
              <dt>{name}</dt>
              <dd dir="auto" data-unset={value === null || undefined}>
                {showValue(value)}
                {was !== stored && <small> {was === null ? "new" : `was ${showValue(was)}`}</small>}
                {coming !== undefined && <small> becomes {showValue(coming)} after this step</small>}
              </dd>
            </div>
          );
        })}
      </dl>
    </section>
  );
}

export function VariablesView({ branch: { program, snapshots }, at }: BranchProps): ReactElement {
  const { state, turn } = snapshots[at] as Snapshot;
  const { context } = state;
  const { plan } = program;
  const earlier = (snapshots[endOfTurn(snapshots, turn - 1)] as Snapshot).state.context;
  if (
    plan.ctx.project.variables.length === 0 &&
    Object.keys(context.leg.deferred).length === 0 &&
    Object.keys(context.leg.variables).length === 0
  ) {
    return (
      <EmptyState icon={<Variable />} title="No variables">
        Values that the flow collects or works out show here as they change.
      </EmptyState>
    );
  }
  const common = { plan, context, earlier };
  return (
    <div className="call-view">
      {context.held && (
        <LegVariables {...common} title="In the briefing (nothing flows back)" leg={context.leg} />
      )}
      <LegVariables
        {...common}
        title={context.held ? "On the caller's line" : "Now"}
        leg={context.held ?? context.leg}
      />
    </div>
  );
}
