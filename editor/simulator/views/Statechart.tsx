import { useId, type ReactElement } from "react";
import type { StepChart } from "./step-charts.ts";

const WIDTH = 340;
const BOX = { left: 106, right: 234, height: 22 };
const ROW = 36;
const TOP = 24;

const topOf = (row: number): number => TOP + row * ROW;

/** `usingTool` reads "using tool". */
function stateWords(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** Straight down to the next state, round the right to a later one, and round the left to an earlier one. */
function arrowPath({ from, to }: StepChart["arrows"][number]): string {
  const middle = (row: number): number => topOf(row) + BOX.height / 2;
  if (from === undefined) return `M0 ${middle(to)}H${BOX.left}`;
  if (to === from + 1) return `M${WIDTH / 2} ${topOf(from) + BOX.height}V${topOf(to)}`;
  const side = Math.sign(to - from);
  const x = side > 0 ? BOX.right : BOX.left;
  const bend = x + side * Math.min(110, 14 + 15 * Math.abs(to - from));
  const [start, end] = [middle(from) + side * 5, middle(to) - side * 5];
  return `M${x} ${start}C${bend} ${start} ${bend} ${end} ${x} ${end}`;
}

/** A step's states and transitions, with the live state and the transitions that leave it lit. */
export function Statechart({ chart }: { chart: StepChart }): ReactElement {
  const head = useId();
  const { name, states, live, arrows, exits } = chart;
  return (
    <figure className="statechart">
      <figcaption>{name}</figcaption>
      <svg
        viewBox={`0 0 ${WIDTH} ${topOf(states.length) - 6}`}
        role="img"
        aria-label={`${name} is ${stateWords(live)}. Its states: ${states.map(stateWords).join(", ")}.`}
      >
        <marker
          id={head}
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="7"
          markerHeight="7"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0L8 4L0 8Z" />
        </marker>
        <circle cx={WIDTH / 2} cy={7} r={4} />
        <g className="statechart-arrows" markerEnd={`url(#${head})`}>
          <path d={`M${WIDTH / 2} 7V${TOP}`} />
          {arrows.map((arrow, index) => (
            <path
              key={index}
              d={arrowPath(arrow)}
              data-live={states[arrow.from ?? -1] === live || undefined}
            />
          ))}
        </g>
        {states.map((state, row) => (
          <g key={state} data-live={state === live || undefined}>
            <rect x={BOX.left} y={topOf(row)} width={BOX.right - BOX.left} height={BOX.height} rx={7} />
            <text x={WIDTH / 2} y={topOf(row) + BOX.height / 2}>
              {stateWords(state)}
            </text>
          </g>
        ))}
      </svg>
      {exits.length > 0 && (
        <ul aria-label={`Ways out of ${name}`}>
          {exits.map(({ from, label, to }, index) => (
            <li key={index}>
              {from && <small>{stateWords(from)}</small>} <bdi>{label}</bdi> →{" "}
              <bdi className="statechart-target">{to}</bdi>
            </li>
          ))}
        </ul>
      )}
    </figure>
  );
}
