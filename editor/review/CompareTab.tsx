import { Columns2, FolderOpen, GitCompareArrows, History, Minus, Pencil, Plus } from "lucide-react";
import { useEffect, useRef, useState, type ReactElement } from "react";
import { counted } from "../../utils/text.ts";
import type { Comparison } from "../../engine/review/compare.ts";
import type { ChangedCall } from "../../engine/review/compare/changed-calls.ts";
import { changesPaint, removedSteps } from "../../engine/review/compare/changes-paint.ts";
import { textOfFile } from "../projects/import-file.ts";
import { useDocument, useProjectContext } from "../state/document.ts";
import { reveal, setPaint } from "../state/view.ts";
import {
  describeTime,
  listVersions,
  readVersion,
  VERSION_REASONS,
  type Version,
} from "../storage/versions.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { FileInput } from "../ui/FileInput.tsx";
import { Progress } from "../ui/Progress.tsx";
import { toast } from "../ui/toast.ts";
import { compareWith, runsAlike, useReview } from "./review-state.ts";
import { ShortList } from "./ShortList.tsx";
import { SideBySide } from "./SideBySide.tsx";

const MARKS = { added: Plus, removed: Minus, changed: Pencil };
const BADGES = { added: "New", removed: "", changed: "Changed" };

async function compareWithFile(file: File): Promise<void> {
  const text = await textOfFile(file);
  const opened = text.ok
    ? await (await import("../../formats/open.ts")).openFile(text.value, file.name)
    : text;
  if (!opened.ok) return toast(`${file.name}: ${opened.message}`, { tone: "danger" });
  const { project, format } = opened.value;
  // An import is often named after its file, which must not count as a change.
  const { name } = format === "callboard" ? project : useDocument.getState().project;
  await compareWith({ ...project, name }, file.name);
}

async function compareWithVersion(version: Version): Promise<void> {
  const read = await readVersion(version);
  if (read.ok)
    await compareWith(read.value, `${VERSION_REASONS[version.reason]} (${describeTime(version.savedAt)})`);
  else toast(read.message, { tone: "danger" });
}

function ChooseVersion(): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  const [versions, setVersions] = useState<Version[]>([]);
  const earliest = useDocument((state) => state.past[0]?.project);
  useEffect(() => void listVersions().then(setVersions), []);
  const action = (
    <Button icon={<FolderOpen />} onClick={() => picker.current?.click()}>
      Compare with a file
    </Button>
  );
  const choices = [
    ...(earliest
      ? [
          {
            title: "Before your edits",
            detail: "As far back as Undo goes",
            run: () => compareWith(earliest, "Before your edits"),
          },
        ]
      : []),
    ...versions.map((version) => ({
      title: describeTime(version.savedAt),
      detail: `${VERSION_REASONS[version.reason]} · ${counted(version.steps, "step")}`,
      run: () => compareWithVersion(version),
    })),
  ];
  return (
    <div className="review-body">
      <EmptyState icon={<GitCompareArrows />} title="See what an edit changes" action={action}>
        Pick an earlier version or a file. You get the changes in words, and the calls that now go
        differently.
      </EmptyState>
      {choices.length > 0 && (
        <ShortList label="Earlier versions" items={choices}>
          {({ title, detail, run }, index) => (
            <li key={index} className="review-row">
              <History className="review-mark" />
              <button type="button" className="review-words" onClick={run}>
                <span>{title}</span>
                <small>{detail}</small>
              </button>
            </li>
          )}
        </ShortList>
      )}
      <FileInput ref={picker} label="File to compare with" onPick={([file]) => compareWithFile(file)} />
    </div>
  );
}

function Differences({ changes, changedCalls }: Comparison): ReactElement {
  const [shown, setShown] = useState<ChangedCall>();
  if (changes.length === 0)
    return <p className="muted">No changes. Layout, notes, comments and test calls do not count.</p>;
  return (
    <>
      <h2>{counted(changes.length, "change")}</h2>
      <ShortList label="Changes" items={changes}>
        {({ type, step, message }, index) => {
          const Mark = MARKS[type];
          return (
            <li key={index} className="review-row">
              <Mark className="review-mark" data-tone={type} />
              {step !== null && type !== "removed" ? (
                <button type="button" className="review-words" onClick={() => reveal(step)}>
                  {message}
                </button>
              ) : (
                <p className="review-words">{message}</p>
              )}
            </li>
          );
        }}
      </ShortList>
      <h2>
        {changedCalls.length === 0
          ? "No call was found that goes differently"
          : `${counted(changedCalls.length, "call")} now ${changedCalls.length === 1 ? "goes" : "go"} differently`}
      </h2>
      {changedCalls.length > 0 && (
        <ShortList label="Calls that go differently" items={changedCalls}>
          {(call, index) => (
            <li key={index} className="review-row">
              <Columns2 className="review-mark" />
              <button type="button" className="review-words" onClick={() => setShown(call)}>
                <span>
                  {call.name}
                  {call.test !== undefined && " (a saved test call)"}
                </span>
                <small>{call.message}</small>
              </button>
            </li>
          )}
        </ShortList>
      )}
      {shown && <SideBySide call={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}

export function CompareTab(): ReactElement {
  const { project, catalog } = useProjectContext();
  const { compared, running } = useReview();
  const stale = compared !== undefined && !runsAlike(compared.project, project);
  useEffect(() => {
    const { earlier, name } = useReview.getState().compared ?? {};
    if (stale && earlier) void compareWith(earlier, name ?? "");
  }, [stale, project]);
  useEffect(() => {
    const changes = compared?.comparison.changes;
    const badges = new Map(
      changes?.flatMap(({ step, type }) => (step === null ? [] : [[step, BADGES[type]] as const])),
    );
    const removed = compared && removedSteps({ catalog, project: compared.earlier }, compared.project);
    setPaint(changes ? { ...changesPaint(changes), badges, removed } : null);
  }, [compared, catalog]);

  const forget = (): void => {
    running.compare?.();
    useReview.setState({ compared: undefined });
  };
  if (running.compare || stale) {
    return (
      <div className="review-body review-busy">
        <Progress label="Playing calls on both versions" />
        <Button onClick={forget}>Cancel</Button>
      </div>
    );
  }
  if (!compared) return <ChooseVersion />;
  return (
    <div className="review-body">
      <div className="review-head">
        <strong className="truncate" title={compared.name}>
          Compared with: {compared.name}
        </strong>
        <Button size="small" onClick={forget}>
          Choose another
        </Button>
      </div>
      <Differences {...compared.comparison} />
    </div>
  );
}
