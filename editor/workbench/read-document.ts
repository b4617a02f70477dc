import type { Remote } from "comlink";
import { decodeText } from "../../utils/decode-text.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { KNOWLEDGE_LIMITS } from "../../nodes/knowledge-base/kind.ts";
import { callWorker } from "../browser/call-worker.ts";

async function readPdf(bytes: ArrayBuffer): Promise<Result<string>> {
  const worker = new Worker(new URL("./pdf-worker.ts", import.meta.url), { type: "module" });
  try {
    return succeed(
      await callWorker(worker, (extract: Remote<(bytes: ArrayBuffer) => string>) => extract(bytes)),
    );
  } catch (error) {
    const locked = (error as Error).name === "PasswordException";
    return fail(locked ? "It has a password. Save a copy without one." : "It cannot be read as a PDF.");
  }
}

/** Extracts a file's text, entirely in the browser. */
export async function readDocument(file: File): Promise<Result<string>> {
  if (!/\.(txt|md|markdown|pdf)$/i.test(file.name))
    return fail("Only text, Markdown and PDF files can be read.");
  if (file.size > KNOWLEDGE_LIMITS.fileBytes)
    return fail(`It is larger than the limit of ${KNOWLEDGE_LIMITS.fileBytes / 1e6} MB.`);
  const bytes = await file.arrayBuffer();
  const pdf = /\.pdf$/i.test(file.name);
  const read = pdf ? await readPdf(bytes) : decodeText(bytes);
  if (!read.ok) return read;
  const text = read.value.replace(/\r\n?/g, "\n").trim();
  return text === ""
    ? fail(pdf ? "It holds no text. A scan needs text recognition first." : "It is empty.")
    : succeed(text);
}
