import { printParseErrorCode, visit } from "jsonc-parser";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { cutText } from "../../utils/text.ts";
import { FILE_LIMITS } from "./limits.ts";

const CAUSES: Record<string, string> = {
  CommaExpected: "a comma is missing",
  ColonExpected: "a colon is missing",
  ValueExpected: "a value is missing",
  PropertyNameExpected: "a name in straight double quotes should stand here (is there an extra comma?)",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the end",
  InvalidCommentToken: "JSON cannot hold comments",
  UnexpectedEndOfString: "a quoted text is not closed on its line",
  InvalidCharacter: "a quoted text holds a raw tab or control character",
  InvalidEscapeCharacter: "a backslash is not followed by a known letter",
};

/** Parses JSON within `FILE_LIMITS`. A failure names the cause, line and column. */
export function readJson(source: string): Result<unknown> {
  if (source.length > FILE_LIMITS.characters) {
    return fail(`The file is larger than the limit of ${FILE_LIMITS.characters / 1e6} MB.`);
  }
  const text = source.replace(/^\uFEFF/, "");
  if (text.trim() === "") return fail("The file is empty.");
  if (text.length > FILE_LIMITS.values && hasTooManyValues(text))
    return fail(`The file holds more than the limit of ${FILE_LIMITS.values.toLocaleString("en")} values.`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return fail(describeFault(text));
  }
  return isTooDeep(value, 0) ? fail(TOO_DEEP) : succeed(value);
}

/** Counted before parsing, which takes gigabytes for a file of nothing but empty objects. */
function hasTooManyValues(text: string): boolean {
  let values = 0;
  let quoted = false;
  let previous = "";
  for (let at = 0; at < text.length && values <= FILE_LIMITS.values; at++) {
    const character = text.charAt(at);
    if (quoted) {
      if (character === "\\") at++;
      quoted = character !== '"';
    } else if (character > " ") {
      const isFirst = (previous === "[" || previous === "{") && character !== "]" && character !== "}";
      if (isFirst || character === ",") values++;
      quoted = character === '"';
      previous = character;
    }
  }
  return values > FILE_LIMITS.values;
}

const TOO_DEEP = `The file nests values more than ${FILE_LIMITS.nesting} levels deep, which is past the limit.`;

export function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= FILE_LIMITS.nesting || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

function describeFault(text: string): string {
  if (text.includes("\0")) return "The file is not UTF-8 text. Save it as UTF-8 and try again.";
  if (!/^\s*[[{/]/.test(text)) {
    return `The file is not JSON: it begins with ${JSON.stringify(cutText(text.trim(), 20))} at line 1, where { was expected.`;
  }
  let depth = 0;
  const enter = (): void => {
    if (++depth > FILE_LIMITS.nesting) throw new Error(TOO_DEEP);
  };
  const leave = (): void => {
    depth--;
  };
  try {
    // Throwing is the visitor's only way to stop at the first fault.
    visit(
      text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onError(code, offset, length, line, column) {
          const location = `line ${line + 1}, column ${column + 1}`;
          const name = printParseErrorCode(code);
          if (
            name !== "EndOfFileExpected" &&
            offset + length >= text.trimEnd().length &&
            !/[}\]]\s*$/.test(text.slice(offset))
          ) {
            throw new Error(
              `The file is cut short: its JSON stops at ${location} before it is complete. Save or download it again.`,
            );
          }
          const found = JSON.stringify(text.slice(offset, offset + Math.min(length, 20)));
          throw new Error(
            `The file is not valid JSON at ${location}: ${CAUSES[name] ?? `${found} cannot stand here`}.`,
          );
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    return (error as Error).message;
  }
  return "The file is not valid JSON.";
}
