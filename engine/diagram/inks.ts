import type { Colour } from "../kinds/kind.ts";
import type { Tone } from "./paint.ts";

// An SVG picture must be self-contained, so it has literal light colours. A page that embeds one can override them.

export const INK = {
  page: "#f4f5f7",
  card: "#fff",
  text: "#171a23",
  muted: "#4f5666",
  border: "#c9cdd6",
  rule: "#e3e5ea",
  link: "#858d9e",
  briefing: "#f4ecfe",
  note: "#fcf3d6",
  noteBorder: "#e6d49a",
};
export const KINDS: Record<Colour, string> = {
  green: "#0d7347",
  indigo: "#4745cf",
  blue: "#1262c0",
  teal: "#087078",
  amber: "#855c00",
  orange: "#ae4608",
  pink: "#b52572",
  violet: "#7a38c9",
  red: "#c0262d",
  slate: "#505b70",
};
export const TONES: Record<Tone, string> = {
  current: KINDS.green,
  visited: KINDS.indigo,
  held: KINDS.amber,
  covered: KINDS.green,
  impossible: KINDS.red,
  undecided: KINDS.amber,
  added: KINDS.green,
  changed: KINDS.amber,
  removed: KINDS.red,
};

export const DARK: Record<keyof typeof INK | Colour, string> = {
  page: "#0f1116",
  card: "#1f232c",
  text: "#e9ebf0",
  muted: "#b0b6c4",
  border: "#414757",
  rule: "#2f3441",
  link: "#6d7588",
  briefing: "#1e1830",
  note: "#332b14",
  noteBorder: "#5c4d22",
  green: "#58d39a",
  indigo: "#a7a8ff",
  blue: "#79b8ff",
  teal: "#52d0d4",
  amber: "#ecc45c",
  orange: "#ffa46b",
  pink: "#fb92c6",
  violet: "#c9a0ff",
  red: "#ff8f8f",
  slate: "#abb5c8",
};

/** CSS that gives embedded pictures dark colours. A CSS rule overrides the presentation attribute that it matches. */
export function darkPictureStyle(): string {
  return Object.entries({ ...INK, ...KINDS })
    .flatMap(([name, light]) =>
      ["fill", "stroke"].map(
        (part) => `svg [${part}="${light}"] { ${part}: ${DARK[name as keyof typeof DARK]}; }`,
      ),
    )
    .join(" ");
}
