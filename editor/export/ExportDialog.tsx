import { Check, Download } from "lucide-react";
import { RadioGroup } from "radix-ui";
import { useRef, useState, type ReactElement } from "react";
import { counted } from "../../utils/text.ts";
import type { ExportedFile } from "../../formats/format.ts";
import { EXPORT_TARGETS, type TargetId } from "../../formats/targets.ts";
import { useDocument } from "../state/document.ts";
import { closeDialog } from "../state/overlays.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { download, fileStem } from "../browser/download.ts";
import { Progress } from "../ui/Progress.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { toast } from "../ui/toast.ts";
import { Afterwards } from "./Afterwards.tsx";
import { Obstacles } from "./Obstacles.tsx";
import { StepReport } from "./StepReport.tsx";
import { useExport, type Choice } from "./use-export.ts";
import "./export.css";

const NUMBERS = [
  { value: "live", label: "Live" },
  { value: "test", label: "Test" },
] as const;

function targetOf(id: string | undefined): (typeof EXPORT_TARGETS)[number] {
  return EXPORT_TARGETS.find((target) => target.id === id) ?? EXPORT_TARGETS[0];
}

export function ExportDialog(): ReactElement {
  const project = useDocument((document) => document.project);
  const [choice, setChoice] = useState<Choice>({
    target: targetOf(project.settings.target).id,
    numbers: "live",
  });
  // Consent to a draft applies to one choice only, as another has other obstacles.
  const [draftOf, setDraftOf] = useState<Choice>();
  const [downloaded, setDownloaded] = useState<Choice>();
  const detail = useRef<HTMLDivElement>(null);
  const result = useExport(project, choice);
  const exported = result?.ok ? result.value : undefined;
  const target = targetOf(choice.target);
  const files = exported?.files ?? [];
  const hasObstacles = Boolean(exported?.obstacles.length);
  const ready = files.length > 0 && (!hasObstacles || draftOf === choice);

  const nameOf = ({ suffix }: ExportedFile): string => {
    const vendor = target.extension === ".json" ? `-${target.id}` : "";
    return `${fileStem(project.name)}${vendor}${choice.numbers === "test" ? "-test" : ""}${suffix}${target.extension}`;
  };
  const save = (file: ExportedFile): void =>
    download(nameOf(file), file.text, target.extension.endsWith(".json") ? "application/json" : "text/plain");
  const saveAll = (): void => {
    files.forEach(save);
    if (exported?.instructions.length === 0) {
      toast(`Downloaded ${files.map(nameOf).join(", ")}.`, { tone: "success" });
      return closeDialog();
    }
    // Stay open, so that the user can read the instructions.
    setDownloaded(choice);
    detail.current?.scrollTo({ top: detail.current.scrollHeight });
  };

  const footer = (
    <>
      {hasObstacles && (
        <label className="export-draft">
          <input
            type="checkbox"
            checked={draftOf === choice}
            onChange={(event) => setDraftOf(event.target.checked ? choice : undefined)}
          />
          Export as a draft anyway
        </label>
      )}
      <span className="export-done" aria-live="polite">
        {downloaded === choice && (
          <>
            <Check size={14} /> Downloaded
          </>
        )}
      </span>
      <Button variant="primary" icon={<Download />} disabled={!ready} onClick={saveAll}>
        {files.length > 1 ? `Download ${counted(files.length, "file")}` : "Download"}
      </Button>
    </>
  );

  return (
    <Dialog onClose={closeDialog} title="Export" size="large" className="export" footer={footer}>
      <RadioGroup.Root
        className="export-targets"
        aria-label="Export to"
        orientation="vertical"
        value={choice.target}
        onValueChange={(id) => setChoice({ ...choice, target: id as TargetId })}
      >
        {EXPORT_TARGETS.map(({ id, label, description }) => (
          <RadioGroup.Item key={id} value={id} aria-label={label} aria-describedby={`export-${id}`}>
            <strong>{label}</strong>
            <span id={`export-${id}`}>{description}</span>
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      <div
        ref={detail}
        className="export-detail"
        role="region"
        aria-label={`${target.label} export`}
        aria-busy={!result}
        tabIndex={0}
      >
        {project.destinations.length > 0 && (
          <div className="export-numbers">
            <div>
              <h3>Destinations</h3>
              <span className="muted">
                {choice.numbers === "live"
                  ? "Transfers ring the real numbers."
                  : "Test values replace the live ones in this copy."}
              </span>
            </div>
            <Segmented
              label="Destinations"
              value={choice.numbers}
              options={NUMBERS}
              onChange={(numbers) => setChoice({ ...choice, numbers })}
            />
          </div>
        )}
        {!result && <Progress label="Checking each step" />}
        {result?.ok === false && <p role="alert">{result.message}</p>}
        {exported && (
          <>
            {hasObstacles && <Obstacles obstacles={exported.obstacles} />}
            <StepReport key={target.id} report={exported.report} />
            <Afterwards exported={exported} nameOf={nameOf} onSave={ready ? save : undefined} />
          </>
        )}
      </div>
    </Dialog>
  );
}
