import { fail } from "../../utils/result.ts";
import type { Importer } from "../format.ts";
import { addTool } from "./read-request.ts";
import { addAssistant, readSquad } from "./read-squad.ts";
import { readWorkflow } from "./read-workflow.ts";
import { findVapiBody } from "./recognise.ts";

export const vapiImporter: Importer = {
  read(file, name) {
    const found = findVapiBody(file);
    if (!found) return fail("The file holds no Vapi squad, assistant or workflow.");
    const { type, body } = found;
    if (type === "tool")
      return fail(
        "This is one Vapi tool, with no flow. Open the assistant that uses it, then choose Add missing files.",
      );
    if (type === "workflow") return readWorkflow(body, name);
    return readSquad(type === "squad" ? body : { name: body.name, members: [{ assistant: body }] }, name);
  },
  add(project, file) {
    const found = findVapiBody(file);
    if (found?.type === "tool") return addTool(project, found.body);
    return found?.type === "assistant"
      ? addAssistant(project, found.body)
      : fail(
          "Only the file of one Vapi assistant or tool can be added. Open a squad or a workflow by itself.",
        );
  },
};
