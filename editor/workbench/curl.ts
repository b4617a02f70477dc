import { secretPlaceholder } from "../../expression-lang/index.ts";
import type { JsonObject } from "../../utils/json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { fillJson } from "../../nodes/api-tool/json-body.ts";

const WORD = /(?:\$'(?:[^'\\]|\\[^])*'|'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|[^\s'"\\])+|['"]/g;
const QUOTED = /\$'((?:[^'\\]|\\[^])*)'|'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

/** Turns a shell variable such as `$TOKEN` into a secret of that name. */
function withSecrets(text: string): string {
  return text.replace(/(?<!\\)\$(?:\{(\w+)\}|([A-Z][A-Z\d_]+)\b)/g, (_all, braced?: string, bare = "") =>
    secretPlaceholder(braced ?? (bare as string)),
  );
}

function unquote(word: string): string {
  if (!/['"]/.test(word)) return withSecrets(word).replace(/\\([^])/g, "$1");
  return word.replace(QUOTED, (_all, ansi?: string, single?: string, double?: string, escaped?: string) => {
    if (ansi !== undefined)
      return ansi.replace(/\\(?:u([\da-f]{4})|([^]))/gi, (_found, code?: string, letter = "") =>
        code
          ? String.fromCharCode(Number.parseInt(code, 16))
          : (ESCAPES[letter as string] ?? (letter as string)),
      );
    return single ?? escaped ?? withSecrets(double ?? "").replace(/\\(["\\$`])/g, "$1");
  });
}

/** The words of a command as a shell would split them. Nothing in it is run. */
function wordsOf(command: string): string[] | undefined {
  // A command copied from a web page may have smart quotes.
  const straight = /['"]/.test(command) ? command : command.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const words: string[] =
    straight
      .replace(/[\\^`][ \t]*\r?\n/g, " ")
      .replace(/^\s*\$ /, "")
      .match(WORD) ?? [];
  if (words.includes("'") || words.includes('"')) return undefined;
  const pipe = words.indexOf("|");
  return words.slice(0, pipe < 0 ? undefined : pipe).map(unquote);
}

const SHORT: Record<string, string> = {
  X: "request",
  H: "header",
  d: "data",
  u: "user",
  b: "cookie",
  A: "user-agent",
  e: "referer",
  F: "form",
  T: "upload-file",
  o: "output",
  m: "max-time",
  w: "write-out",
  x: "proxy",
  c: "cookie-jar",
  G: "get",
};
const TAKES_VALUE =
  /^(request|header|data(-\w+)?|json|user|cookie(-jar)?|user-agent|referer|form(-string)?|upload-file|url|oauth2-bearer|output|max-time|connect-timeout|write-out|proxy|retry|max-redirs|cacert|cert|key)$/;
const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];
/** The connector sets these itself. */
const OWN_HEADERS = /^(content-length|host|accept-encoding|connection)$/i;

function optionsOf(words: string[]): [name: string, value: string][] {
  const options: [string, string][] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (!word.startsWith("-")) options.push(["url", word]);
    else if (word.startsWith("--"))
      options.push([word.slice(2), TAKES_VALUE.test(word.slice(2)) ? (words.shift() ?? "") : ""]);
    else {
      // Short options run together, and the last may have its value attached: -sSXPOST.
      const name = SHORT[word.charAt(1)] ?? "";
      const rest = word.slice(2);
      const valued = TAKES_VALUE.test(name);
      options.push([name, valued ? rest || (words.shift() ?? "") : ""]);
      if (!valued && rest !== "") words.unshift(`-${rest}`);
    }
  }
  return options;
}

function pairAt(text: string, separator: string): { name: string; value: string } {
  const [name = "", ...value] = text.split(separator);
  return { name: name.trim(), value: value.join(separator).trim() };
}

/** Parses a curl command into an API tool's request settings. Remove any API keys before storing them. */
export function readCurl(command: string): Result<JsonObject> {
  const words = wordsOf(command);
  if (!words) return fail("A quote in the command is not closed. Paste the whole command.");
  if (!/^curl(\.exe)?$/i.test(words[0] ?? ""))
    return fail("This is not a curl command. It must begin with curl.");
  const options = optionsOf(words.slice(1));
  const all = (pattern: RegExp): string[] =>
    options.flatMap(([name, value]) => (pattern.test(name) ? [value] : []));
  const [address] = all(/^url$/);
  if (!address) return fail("The command has no URL.");
  const data = all(/^(data(-\w+)?|json)$/);
  if (all(/^(form|upload)/).length > 0 || data.some((value) => value.startsWith("@")))
    return fail("The command sends a file or a form. An API tool sends JSON: put the JSON itself after -d.");
  const inQuery = all(/^get$/).length > 0;
  const body = inQuery ? "" : data.join("&");
  const method = (all(/^request$/).at(-1) ?? (body ? "POST" : "GET")).toUpperCase();
  if (!METHODS.includes(method))
    return fail(`An API tool cannot use ${method}. It has ${METHODS.join(", ")}.`);
  if (body && method === "GET")
    return fail(
      "The command sends a body with GET, which an API tool cannot. Use POST, or put the values in the URL.",
    );
  if (body && !fillJson(body, () => null).ok)
    return fail("The command's body is not JSON, and an API tool sends only JSON.");

  const named = Object.entries({ cookie: "Cookie", "user-agent": "User-Agent", referer: "Referer" }).flatMap(
    ([option, name]) => all(new RegExp(`^${option}$`)).map((value) => ({ name, value })),
  );
  const headers = [...all(/^header$/).map((header) => pairAt(header, ":")), ...named].filter(
    ({ name }) => !OWN_HEADERS.test(name),
  );
  const bearer = headers.find(({ name, value }) => /^authorization$/i.test(name) && /^bearer\s/i.test(value));
  const token = bearer?.value.slice(7).trim() ?? all(/^oauth2-bearer$/)[0];
  const [user] = all(/^user$/).map((given) => pairAt(given, ":"));
  const plain = all(/^data(?!-urlencode)/).join("&");
  const query = [
    ...Array.from(new URLSearchParams(plain), ([name, value]) => ({ name, value })),
    ...all(/^data-urlencode$/).map((pair) => pairAt(pair, "=")),
  ];
  return succeed({
    method,
    url: address.includes("://") ? address : `https://${address}`,
    query: inQuery ? query : [],
    headers: headers.filter((header) => header !== bearer),
    body,
    auth: token ? "bearer" : user ? "basic" : "none",
    token: token ?? "",
    username: user?.name ?? "",
    password: user?.value ?? "",
  });
}
