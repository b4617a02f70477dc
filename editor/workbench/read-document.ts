import { wrap } from "comlink";
import { decodeText } from "../../utils/decode-text.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { KNOWLEDGE_LIMITS } from "../../nodes/knowledge-base/kind.ts";

async function readPdf(bytes: ArrayBuffer): Promise<Result<string>> {
  const worker = new Worker(new URL("./pdf-worker.ts", import.meta.url), { type: "module" });
  const broken = new Promise<never>((_resolve, reject) => worker.addEventListener("error", reject));
  try {
    return succeed(await Promise.race([wrap<(bytes: ArrayBuffer) => string>(worker)(bytes), broken]));
  } catch (error) {
    const locked = (error as Error).name === "PasswordException";
    return fail(locked ? "It has a password. Save a copy without one." : "It cannot be read as a PDF.");
  } finally {
    worker.terminate();
  }
}

/** The text of a file. It is read in the browser, and goes nowhere. */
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
