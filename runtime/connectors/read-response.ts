import type { Json } from "../../utils/json.ts";
import { jsonOrText, parseExactly } from "../../utils/json-text.ts";
import { Fault, statusFault } from "../connector.ts";

export async function textOf(response: Response): Promise<string> {
  const charset = /charset="?([\w-]+)/i.exec(response.headers.get("content-type") ?? "")?.[1];
  try {
    return new TextDecoder(charset).decode(await response.arrayBuffer());
  } catch (error) {
    throw error instanceof Fault
      ? error
      : new Fault("unreadable", "The reply broke off or could not be decoded.");
  }
}

/** Reads a successful response as JSON or text. Otherwise throws a fault, with `who` as the subject of its message. */
export async function readResponse(who: string, response: Response): Promise<Json> {
  const text = await textOf(response);
  if (!response.ok) throw statusFault(who, response.status, text);
  if (text.includes("\0")) throw new Fault("unreadable", `${who} answered with something that is not text.`);
  if (text.trim() === "" || !/\bjson\b/i.test(response.headers.get("content-type") ?? ""))
    return jsonOrText(text);
  try {
    return parseExactly(text);
  } catch {
    throw new Fault("unreadable", `${who} answered with broken JSON.`);
  }
}

export function postJson(body: Json, headers: Record<string, string>, signal: AbortSignal): RequestInit {
  return {
    method: "POST",
    headers: { ...headers, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  };
}
