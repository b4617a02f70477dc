import {
  hasPlaceholder,
  isSecretName,
  parseTemplate,
  secretPlaceholder,
  secretsIn,
  type TemplatePart,
} from "../expression-lang/index.ts";
import { isJsonObject, type Json, type JsonObject, mapTexts } from "../utils/json.ts";
import { KNOWN_SHAPE } from "../engine/document/known-api-keys.ts";
import { UniqueNames } from "../utils/unique-names.ts";

// Finds API keys in any vendor's file, by their field's name and by their own format.

export interface FoundSecret {
  name: string;
  description: string;
}

const SECRET_FIELD =
  /(?:^|_)(?:api_?key|(?:access|secret|private|subscription|functions?|license|app|client|auth|service|master)_key|secret|token|pass(?:word|wd|phrase)|pwd|authorization|authentication|auth|bearer|credentials?|cookie|jwt)(?:_value|_\d+)?$/;
/** These name a secret only in a request, or when the value looks like one. */
const REQUEST_SECRET_FIELD = /(?:^|_)(?:key|sig|signature|appid|hapikey|pass)$/;
const REQUEST_PART = /(?:^|_)(?:headers?|query|query_params|query_parameters)(?:_schema)?$/;
/** Headers that describe a request. Any other may be an API key under a custom name. */
const PLAIN_HEADER = /^(?:content|accept|cache|user_agent|origin|referer|host|prefer|user_to_user)|version/;
/** Fields in which a long random string is an API key, whatever its own name. */
const HOLDS_LITERALS = /(?:^|_)(?:code|const|default|variables|placeholders|variable_values)$/;
/** Fields whose values are response paths, even under a name such as `token`. */
const HOLDS_PATHS = /^response_variables$/;
/** The fields that hold the value of a parameter's schema or of a name-and-value row. */
const VALUE_KEYS = new Set(["value", "const", "default", "constant_value", "enum", "examples"]);

/** Services whose URL is itself the credential. */
const SECRET_PATH =
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|hooks\.zapier\.com\/hooks\/catch\/|hook\.[a-z0-9]{1,9}\.make\.com\/|api\.telegram\.org\/bot(?=\d))([\w:-]+(?:\/(?!send|get)[\w-]+)*)/g;
const URL_CREDENTIALS = /(:\/\/)([^\s/?#@"'`:]*:)?([^\s/?#"'`]+)(?=@[\w[{])/g;
const QUERY_PARAMETER = /([?&]([\w.-]{1,64})=)([^\s&#"'`<>\\]+)/g;
const SCHEME_AND_KEY = /\b(Bearer\s+|Basic\s+)([\w.~+/=-]{8,})/g;
const ASSIGNED =
  /(?<![\w-])(([\w-]{1,64})\\?["'`]?\]?\s{0,9}[:=,]\s{0,9}\\?["'`])([^"'`\\\n]{4,})(?=\\?["'`])/g;
const QUOTED = /(?<=["'`])[\w+/=.-]{24,}(?=["'`])/g;
const SCHEME = /^\s*(?:Bearer|Basic|Token|Key|Api-?Key|Bot)(?:\s+|$)/i;
const JS_INTERPOLATION = /(\$\{[^{}]*\})/;

function snakeCase(name: string): string {
  return name
    .slice(-80)
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^_|_$/g, "");
}

/** A long run of letters and digits that keeps changing between the two, as no word or date does. */
function looksRandom(text: string): boolean {
  if (!/^[\w+/=.-]{24,}$/.test(text)) return false;
  return text.split(/[-_./]/).some((run) => run.length >= 20 && run.split(/\d+/).length > 3);
}

/** Ids are random too, but are not credentials. */
function namesAnId(name: string): boolean {
  return /(?:^|_)(?:s?ids?|uuid|hash)$/.test(name);
}

interface FieldContext {
  /** The name of the value's field, in snake case. */
  name: string;
  inRequest?: boolean;
  inHeaders?: boolean;
  literal?: boolean;
  paths?: boolean;
}

class ApiKeyFinder {
  readonly found = new Map<string, FoundSecret>();
  readonly #names: UniqueNames;

  constructor(taken: Iterable<string>) {
    this.#names = new UniqueNames(taken, "_");
  }

  /** The placeholder for an API key. `under` is the name of the field that held it. */
  refer(key: string, under: string): string {
    const wanted = under.replace(/^x_/, "").replace(/^(?=\d|$)/, "key_") || "key";
    const secret = this.found.get(key) ?? {
      name: this.#names.take(wanted),
      description: `Stood as ${under || "a key"} in the imported file.`,
    };
    this.found.set(key, secret);
    return secretPlaceholder(secret.name);
  }

  /** Hides a value that is an API key throughout, except for its scheme and any placeholders. */
  whole(text: string, name: string): string {
    const scheme = SCHEME.exec(text)?.[0] ?? "";
    const value = text.slice(scheme.length);
    const isTemplate = hasPlaceholder(value) || JS_INTERPOLATION.test(value);
    const hide = (part: string, index: number): string =>
      index % 2 === 0 && (isTemplate ? /\w{8}|\d\w{3}/ : /\S/).test(part)
        ? this.refer(part.trim(), name)
        : part;
    return (
      scheme +
      mapParts(value, (written, type) =>
        type === "text" ? written.split(JS_INTERPOLATION).map(hide).join("") : written,
      )
    );
  }

  inText(text: string, context: FieldContext): string {
    const isCode = context.name === "code";
    const hidden = text
      .replace(URL_CREDENTIALS, (_, start: string, user = "", key: string) => {
        return `${start}${user}${this.whole(key, "url_password")}`;
      })
      .replace(SECRET_PATH, (_, start: string, key: string) => start + this.refer(key, "webhook_key"))
      .replace(QUERY_PARAMETER, (all, start: string, written: string, value: string) => {
        const name = snakeCase(written);
        return isSecret(value, { name, inRequest: true }) ? start + this.whole(value, name) : all;
      })
      .replace(ASSIGNED, (all, start: string, written: string, value: string) => {
        const name = snakeCase(written);
        const key = value.replace(SCHEME, "");
        // A comma precedes a header's value in `set("x-api-key", "…")`, but as often just the next item of a list.
        const plausible = isCode && !start.includes(",") ? /^\S{6,}$/ : /^(?=.*\d)\S{8,}$/;
        const named =
          SECRET_FIELD.test(name) || (isCode && REQUEST_SECRET_FIELD.test(name) && /\d/.test(key));
        return named && plausible.test(key) ? start + this.whole(value, name) : all;
      })
      .replace(SCHEME_AND_KEY, (all, scheme: string, key: string) =>
        /\d/.test(key) && (key.length >= 16 || scheme.startsWith("Be"))
          ? scheme + this.refer(key, "token")
          : all,
      )
      .replace(KNOWN_SHAPE, (key) => this.refer(key, "api_key"));
    return isCode
      ? hidden.replace(QUOTED, (key) => (looksRandom(key) ? this.refer(key, "key") : key))
      : hidden;
  }

  inValue(value: Json, context: FieldContext): Json {
    if (typeof value === "string")
      return isSecret(value, context) ? this.whole(value, context.name) : this.inText(value, context);
    if (typeof value === "number")
      return value > 999 && SECRET_FIELD.test(context.name) ? this.refer(String(value), context.name) : value;
    if (Array.isArray(value)) return value.map((item: Json) => this.inValue(item, context));
    return isJsonObject(value) ? this.inObject(value, context) : value;
  }

  inObject(object: JsonObject, outer: FieldContext): Json {
    const label = object.name ?? object.key;
    const isRow = typeof label === "string" && Object.keys(object).some((key) => VALUE_KEYS.has(key));
    const entries = Object.entries(object).map(([key, value = null]) => {
      const own = snakeCase(key);
      const holdsValue = VALUE_KEYS.has(key);
      const context = {
        name: holdsValue ? (isRow ? snakeCase(label) : outer.name) : isRow && key === "key" ? "name" : own,
        inRequest: outer.inRequest || REQUEST_PART.test(own),
        inHeaders: outer.inHeaders || /^(?:request_)?headers?$/.test(own),
        literal:
          HOLDS_LITERALS.test(own) || (outer.literal && (holdsValue || !Object.hasOwn(object, "type"))),
        paths: outer.paths || HOLDS_PATHS.test(own),
      };
      return [
        key.replace(KNOWN_SHAPE, (found) => this.refer(found, "api_key")),
        this.inValue(value, context),
      ];
    });
    return Object.fromEntries(entries) as JsonObject;
  }
}

function isSecret(value: string, { name, inRequest, inHeaders, literal, paths }: FieldContext): boolean {
  if (paths || /^(?:true|false|null|none)$/i.test(value)) return false;
  if (SECRET_FIELD.test(name)) return true;
  if (REQUEST_SECRET_FIELD.test(name) && (inRequest || looksRandom(value))) return true;
  if (namesAnId(name)) return false;
  const isUnreadable = /^(?=.*\d)(?=.*[a-z])[\w+/=.~!#$%^*-]{8,}$/i.test(value);
  if (inHeaders && isUnreadable && name !== "name" && !PLAIN_HEADER.test(name)) return true;
  return Boolean(inRequest || literal) && looksRandom(value);
}

function mapParts(text: string, change: (written: string, type: TemplatePart["type"]) => string): string {
  return parseTemplate(text)
    .map((part) => change(part.type === "text" ? part.text : text.slice(part.from, part.to), part.type))
    .join("");
}

/** The secrets that a serialized file refers to. In such text, braces from two values can pair up around an illegal name. */
export function secretsNamedIn(text: string): string[] {
  return secretsIn(text).filter(isSecretName);
}

/** The file with each API key turned into `{{vars.name}}`, and every secret that it then refers to. */
export function hideSecrets(
  file: Json,
  taken: readonly string[] = [],
): { file: Json; secrets: FoundSecret[]; byApiKey: ReadonlyMap<string, FoundSecret> } {
  const referred = secretsNamedIn(JSON.stringify(file));
  const finder = new ApiKeyFinder([...taken, ...referred]);
  let hidden = finder.inValue(file, { name: "" });

  // An API key found in one field may be repeated in another where no rule would recognise it.
  const distinctive = [...finder.found.keys()].filter((key) => key.length >= 8 && /\d|[a-z][A-Z]/.test(key));
  if (distinctive.length > 0) {
    const escaped = distinctive
      .sort((a, b) => b.length - a.length)
      .map((key) => key.slice(0, 4000).replace(/[^\w]/g, "\\$&"));
    const repeats = new RegExp(escaped.join("|"), "g");
    const hide = (written: string, type: TemplatePart["type"]): string =>
      type === "secret" ? written : written.replace(repeats, (key) => finder.refer(key, "key"));
    hidden = mapTexts(hidden, (text) => mapParts(text, hide));
  }
  const earlier = referred.map((name) => ({ name, description: "The imported file refers to it." }));
  return { file: hidden, secrets: [...earlier, ...finder.found.values()], byApiKey: finder.found };
}
