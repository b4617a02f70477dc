import { expose } from "comlink";
import { extractText } from "unpdf";

expose(async (bytes: ArrayBuffer): Promise<string> =>
  (await extractText(new Uint8Array(bytes))).text.join("\n\n"),
);
