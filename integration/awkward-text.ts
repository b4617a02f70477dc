import { valueAt, withValueAt, type Path } from "../utils/json.ts";
import type { Project } from "../engine/document/project.ts";
import { fieldValues, type Mount } from "../engine/kinds/config.ts";
import type { Form } from "../engine/kinds/field.ts";
import { pathsIn } from "../formats/damage.testing.ts";
import { catalog } from "../nodes/index.ts";

/** It would open an element, close a quote, end a comment or begin a line in each thing that Callboard writes. */
export const AWKWARD = `<i data-broke-out="1">"'\`\\ \${broke} */ ]]> --> &amp; ?a=b#c {x} %%\r\nX-Broke: out\u2028</i></text></script>`;

const FREE_TEXT = /^(name|description|whenToUse|sayWhileRunning|label|text|author|initial)$/;

function textsOfForm(form: Form, config: object, mount: Mount, base: Path): Path[] {
  return fieldValues(form, config, mount, base).flatMap(({ field, path }): Path[] => {
    if (field.type === "line") return [[...path, "text"]];
    if (field.type === "texts") return [[...path, 0]];
    return ["text", "template", "code"].includes(field.type) && !field.hidden ? [path] : [];
  });
}

/** The project with `AWKWARD` added to each text that a user can type. */
export function withAwkwardText(project: Project): Project {
  const paths = pathsIn(project).flatMap((path): Path[] => {
    if (path.at(-1) !== "config") {
      const isRule = valueAt(project, [...path.slice(0, -1), "type"]) === "rule" && path.at(-1) === "text";
      const isIdentifier = path.at(-1) === "name" && (path.includes("variables") || path[0] === "secrets");
      return FREE_TEXT.test(String(path.at(-1))) && !path.includes("config") && !isRule && !isIdentifier
        ? [path]
        : [];
    }
    const kind = valueAt(project, [...path.slice(0, -1), "kind"]) as string;
    const mount = path[0] === "library" ? "library" : path.includes("tools") ? "tool" : "step";
    const form = (mount === "library" ? catalog.libraryKinds : catalog.kinds).get(kind)?.form ?? {};
    return textsOfForm(form, valueAt(project, path) as object, mount, path);
  });
  return paths.reduce((filled, path) => {
    const text = valueAt(project, path);
    return typeof text === "string" ? withValueAt(filled, path, `${AWKWARD} ${text}`) : filled;
  }, project);
}
