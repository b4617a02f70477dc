import { FlaskConical } from "lucide-react";
import type { ReactElement } from "react";
import { createTest } from "../../engine/review/create-test.ts";
import { useCommands } from "../commands/registry.ts";
import { edit, newId, useDocument, useReadOnly } from "../state/document.ts";
import { currentCall } from "../run/store.ts";
import { setMode } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { toast } from "../ui/toast.ts";
import { useReview } from "./review-state.ts";

function saveAsTest(): void {
  const call = currentCall();
  const { project, readOnly } = useDocument.getState();
  if (!call || readOnly) return;
  const made = createTest(call.program, call, { id: newId() });
  const names = new Set(project.tests.map(({ name }) => name));
  let { name } = made;
  for (let count = 2; names.has(name); count++) name = `${made.name} (${count})`;
  edit("Save a test call", (before) => ({ ...before, tests: [...before.tests, { ...made, name }] }));
  const show = (): void => {
    useReview.setState({ tab: "tests", openTest: made.id });
    setMode("review");
  };
  toast("Saved the test call.", { tone: "success", action: { label: "Show it", run: show } });
}

/** Saves the current call, up to the current snapshot. */
export function SaveAsTest(): ReactElement {
  const readOnly = useReadOnly();
  useCommands([
    { id: "call.save-as-test", label: "Save the call as a test", group: "Call", run: saveAsTest },
  ]);
  return (
    <Button size="small" icon={<FlaskConical />} disabled={readOnly} onClick={saveAsTest}>
      Save as test
    </Button>
  );
}
