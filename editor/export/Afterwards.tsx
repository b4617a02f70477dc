import { secretPlaceholder } from "../../expression-lang/index.ts";
import { FileDown } from "lucide-react";
import type { ReactElement } from "react";
import type { Exported } from "../../formats/export.ts";
import type { ExportedFile } from "../../formats/format.ts";
import { Button } from "../ui/Button.tsx";

interface AfterwardsProps {
  exported: Exported;
  nameOf: (file: ExportedFile) => string;
  /** Undefined while the export is blocked. */
  onSave?: (file: ExportedFile) => void;
}

/** The files, and what to do with them. */
export function Afterwards({ exported, nameOf, onSave }: AfterwardsProps): ReactElement {
  const { files, secrets, obstacles } = exported;
  const instructions = exported.instructions.filter(
    (text) => !obstacles.some(({ message }) => message === text),
  );
  return (
    <>
      {secrets.length > 0 && (
        <section>
          <h3>Secrets to enter</h3>
          <p className="muted">The files name these and hold none of their values.</p>
          <ul className="export-chips" aria-label="Secrets to enter">
            {secrets.map((name) => (
              <li key={name}>
                <code>{secretPlaceholder(name)}</code>
              </li>
            ))}
          </ul>
        </section>
      )}
      {instructions.length > 0 && (
        <section>
          <h3>What to do next</h3>
          <ol className="export-instructions" aria-label="What to do next">
            {instructions.map((text, index) => (
              <li key={index}>{text}</li>
            ))}
          </ol>
        </section>
      )}
      {/* A browser may let only the first of several downloads through. */}
      {files.length > 1 && (
        <section>
          <h3>Files</h3>
          <ul className="export-chips" aria-label="Files">
            {files.map((file) => (
              <li key={file.suffix}>
                <Button size="small" icon={<FileDown />} disabled={!onSave} onClick={() => onSave?.(file)}>
                  {nameOf(file)}
                </Button>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
