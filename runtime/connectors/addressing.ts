import { isHeaderName, originOf } from "../../nodes/api-tool/address.ts";
import { Fault } from "../connector.ts";
import { fill, type Encode, type Use } from "./library-connector.ts";

// Each value is escaped for its position (path, query or header), to prevent injection.

type Filler = Pick<Use<object>, "valueOf">;
type Pairs = readonly { name: string; value: string }[];

/** A lone surrogate would make `encodeURIComponent` throw. */
function percent(text: string): string {
  return encodeURIComponent(Buffer.from(text).toString());
}

const inPath: Encode = (text, { type, name }) => {
  // An empty or dotted segment names another resource: /orders/ is every order, and /orders/.. its parent.
  if (/^\.{0,2}$/.test(text))
    throw new Fault("error", `Nothing was sent, because ${name} has no usable value for the URL.`);
  // A webhook's secret often spans several path segments.
  return type === "secret" ? text.split("/").map(percent).join("/") : percent(text);
};

export function addQuery(url: URL, name: string, value: string): void {
  url.search += `${url.search ? "&" : ""}${percent(name)}=${percent(value)}`;
}

export function urlFor(use: Filler, template: string, query: Pairs = []): URL {
  if (!originOf(template))
    throw new Fault("error", "Its URL must begin with https:// or http:// and a host that is written out.");
  const [, path = "", search = ""] = /^([^?#]*)([^#]*)/.exec(template.trim()) ?? [];
  const url = new URL(fill(use, path, inPath) + fill(use, search, percent));
  for (const { name, value } of query) if (name !== "") addQuery(url, name, fill(use, value));
  return url;
}

export function setHeader(headers: Headers, name: string, value: string): void {
  if (!isHeaderName(name)) throw new Fault("error", `"${name}" cannot be a header's name.`);
  // A header may hold only printable ASCII. A line break would inject another header.
  headers.set(name.trim(), value.trim().replace(/[^ -~]+/g, percent));
}

export function headersFor(use: Filler, pairs: Pairs): Headers {
  const headers = new Headers();
  for (const { name, value } of pairs) if (name.trim() !== "") setHeader(headers, name, fill(use, value));
  return headers;
}
