// Card sizes are needed before rendering and outside a browser, so text width is estimated.

const NARROW = new Set(" .,:;'’|!iljtfrI()[]{}");
const WIDE = new Set("mwMW@%");
const FIRST_FULL_WIDTH = "\u2e80";

function widthOf(character: string): number {
  if (NARROW.has(character)) return 0.31;
  if (WIDE.has(character)) return 0.92;
  if (character >= FIRST_FULL_WIDTH) return 1.05;
  return character >= "A" && character <= "Z" ? 0.7 : 0.6;
}

const ASCII_WIDTHS = Array.from({ length: 128 }, (_, code) => widthOf(String.fromCharCode(code)));

/** Breaks text into at most `most` lines of about `width` pixels. A last line that is cut ends in an ellipsis. */
export function wrapText(text: string, width: number, fontSize: number, most: number): string[] {
  const lines: string[] = [];
  let rest = text
    .slice(0, 160 * most)
    .replaceAll(/\s{2,}|[^\S ]/g, " ")
    .trim();
  while (rest !== "") {
    let room = width / fontSize;
    let end = 0;
    while (end < rest.length) {
      const code = rest.codePointAt(end) ?? 0;
      room -= ASCII_WIDTHS[code] ?? widthOf(String.fromCodePoint(code));
      if (room < 0 && end > 0) break;
      end += code > 0xffff ? 2 : 1;
    }
    if (end === rest.length) return [...lines, rest];
    if (lines.length === most - 1) return [...lines, `${rest.slice(0, end).replace(/.$/u, "").trimEnd()}…`];
    const space = rest.lastIndexOf(" ", end);
    if (space > 0) end = space;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return lines;
}

export function clipText(text: string, width: number, fontSize: number): string {
  return wrapText(text, width, fontSize, 1)[0] ?? "";
}
