import { expect, test } from "vitest";
import { edit, openDocument, useDocument } from "../editor/state/document.ts";
import { useToasts } from "../editor/ui/toast.ts";
import { checkProject } from "../engine/checks/check-project.ts";
import { valueAt, withValueAt } from "../utils/json.ts";
import { pathsIn } from "../formats/damage.testing.ts";
import { openFile } from "../formats/open.ts";
import { DASHBOARD } from "../formats/retell/files.testing.ts";
import { catalog } from "../nodes/index.ts";
import { answerLive, callWith, serve } from "../runtime/library.testing.ts";
import { projectSecrets } from "../runtime/secrets/needed.ts";
import { fixedSecrets } from "../runtime/secrets/vault.ts";
import { obstaclesTo } from "../runtime/session/project-source.ts";
import { everyKind, VENDOR_FILES } from "./samples.ts";

// Versions, the clipboard, exports, traces, reports and the model's context are all made from the project.

const BODY = "a1B2c3D4e5F6g7H8i9J0k1L2";
const KEY = `sk-${BODY}`;
const textsIn = (file) => pathsIn(file).filter((path) => typeof valueAt(file, path) === "string");
const withKeyAt = (file, path) => withValueAt(file, path, `${String(valueAt(file, path))} ${KEY}`);
const whole = everyKind();
const project = { ...whole, tests: whole.tests.slice(0, 1) };

test("a key pasted into any field reaches neither the project nor its undo history, and the designer is told", () => {
  for (const path of textsIn(project)) {
    openDocument(project);
    edit("Paste", (before) => withKeyAt(before, path));
    expect(valueAt(useDocument.getState().project, path)).toBe(
      `${String(valueAt(project, path))} [key removed]`,
    );
  }
  expect(JSON.stringify(useDocument.getState().past)).not.toContain(BODY);
  expect(useToasts.getState().at(-1).message).toContain("held a key");
});

test.each([...VENDOR_FILES, ["a project", project]])(
  "a key in any place of %s is in no project, note or refusal",
  async (_, file) => {
    for (const path of textsIn(file)) {
      const opened = await openFile(JSON.stringify(withKeyAt(file, path)), "flow.json");
      expect(JSON.stringify(opened).includes(BODY), path.join(".")).toBe(false);
    }
  },
);

test("a key used as a name in an imported file is hidden too", async () => {
  const opened = await openFile(JSON.stringify({ ...DASHBOARD, owners: { [KEY]: "us" } }), "flow.json");
  expect([opened.ok, JSON.stringify(opened).includes(BODY)]).toEqual([true, false]);
});

test("a key in an imported prompt is an error that says what happened", async () => {
  const file = withKeyAt(DASHBOARD, ["conversationFlow", "global_prompt"]);
  const { value } = await openFile(JSON.stringify(file), "flow.json");
  const problem = checkProject({ project: value.project, catalog }).find(
    ({ code }) => code === "secret-misplaced",
  );
  expect(problem.message).toMatch(/If a key stood here, it was taken out\. Remove \{\{vars\.api_key\}\}/);
  expect(value.notes.join()).toContain("became secrets to enter: api_key");
});

test("a hand-written project with a key in it takes no live call", () => {
  expect(obstaclesTo(project)).toEqual([]);
  expect(obstaclesTo(withKeyAt(project, ["name"]))).toEqual([expect.stringContaining("holds a key")]);
});

test("a secret in a fixed argument goes to its approved host alone, and stays out of the call", async () => {
  const server = await serve(({ body }) => ({ echo: body }));
  const config = { method: "POST", url: server.url, arguments: [{ name: "token", value: "{{vars.shop}}" }] };
  const use = async (hosts) => {
    const call = callWith("api-tool", config).useTool("tool", { token: "the model's own" });
    await answerLive(call, { secrets: fixedSecrets({ shop: { value: BODY, hosts } }) });
    return call;
  };
  expect((await use(["elsewhere.example.com"])).result).toContain("not approved");
  const call = await use([server.url]);
  expect(server.received.map(({ body }) => JSON.parse(body))).toEqual([{ token: BODY }]);
  expect(JSON.stringify([call.state, call.inputs, call.view])).not.toContain(BODY);
  expect(projectSecrets(call.program.ctx).get("shop")).toEqual([server.url]);
  expect(checkProject(call.program.ctx).map(({ code }) => code)).not.toContain("secret-misplaced");
});
