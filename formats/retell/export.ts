import { RETELL } from "./dialect.ts";
import { runtimeExporter } from "../toolkit/export/exporter.ts";
import { secretPlaceholder } from "../../expression-lang/index.ts";
import { jsonFile } from "../format.ts";
import { secretsNamedIn } from "../secrets.ts";
import { UniqueNames } from "../../utils/unique-names.ts";
import { retellInfo } from "./source-info.ts";
import { filesOf, type RetellFile } from "./write/files.ts";
import { reportCallLosses } from "./write/losses.ts";
import { RetellWriter } from "./write/writer.ts";

function suffixFor(name: string): string {
  const words = name.toLowerCase().match(/[a-z\d]+/g) ?? ["agent"];
  return `-${words.join("-").slice(0, 40)}`;
}

/** The instruction for getting one file into Retell. */
function importing(writer: RetellWriter, { name, agent }: RetellFile, suffix: string): string {
  const which = suffix === "" ? "the main file" : `the file that ends in ${suffix}`;
  const file = retellInfo(agent)?.file;
  if (!agent && (suffix !== "" || retellInfo(writer.regions.all[0]?.agent)?.file?.type === "component"))
    return `Send ${which} to Retell's API as the shared component ${name}.`;
  if (file && !file.wrapper && file.type !== "component")
    return `Send ${which} to Retell's API. Like the file that you opened, it has no voice, language or timers.`;
  return `In Retell's dashboard, import ${which} as the agent ${name}.`;
}

export const retellExporter = runtimeExporter(RETELL, (out) => {
  const writer = new RetellWriter(out);
  const suffixes = new UniqueNames();
  const written = filesOf(writer).map((file, index) => ({
    ...file,
    ...jsonFile(index === 0 ? "" : suffixes.take(suffixFor(file.name)), file.value),
  }));
  reportCallLosses(writer);
  const texts = written.map(({ text }) => text).join("\n");
  const secrets = secretsNamedIn(texts).map(secretPlaceholder);
  // An agent has an id only once it is imported, so those that others refer to go first.
  const joining = written.toReversed().flatMap((file) => {
    const id = writer.agentId(file.agent);
    const isPending = file.agent && retellInfo(file.agent)?.id === undefined && texts.includes(`"${id}"`);
    const join =
      file.suffix === ""
        ? `Open the agents that hand off to ${file.name}, and pick it where they name ${id}.`
        : `Copy the id that Retell gives ${file.name}, and put it in place of ${id} in the other files.`;
    return [importing(writer, file, file.suffix), ...(isPending ? [join] : [])];
  });
  return {
    files: written.map(({ suffix, text }) => ({ suffix, text })),
    instructions: [
      ...(secrets.length > 0
        ? [`Put the real values in place of ${secrets.join(", ")}. Retell does not fill them in.`]
        : []),
      ...joining,
      ...writer.instructions,
    ],
  };
});
