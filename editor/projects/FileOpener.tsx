import { FileUp } from "lucide-react";
import { useEffect, useRef, useState, type ReactElement } from "react";
import { useCommands } from "../commands/registry.ts";
import { FileInput } from "../ui/FileInput.tsx";
import { toast } from "../ui/toast.ts";
import { openPickedFile } from "./import-file.ts";

/** The hidden file input, and the window-wide drop target. */
export function FileOpener(): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  const [hovering, setHovering] = useState(false);
  useCommands([
    {
      id: "project.open-file",
      label: "Open or import a file",
      group: "Project",
      shortcuts: ["Mod+O"],
      whileTyping: true,
      run: () => input.current?.click(),
    },
  ]);

  useEffect(() => {
    // Leave drops on a form's own file input to that input.
    const isOurs = (event: DragEvent): boolean =>
      Boolean(event.dataTransfer?.types.includes("Files")) &&
      !(event.target instanceof Element && event.target.closest("input[type=file], [data-takes-files]"));
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener(
      "dragover",
      (event) => {
        setHovering(isOurs(event));
        if (isOurs(event)) event.preventDefault();
      },
      options,
    );
    addEventListener("dragleave", (event) => event.relatedTarget ?? setHovering(false), options);
    addEventListener(
      "drop",
      (event) => {
        setHovering(false);
        if (!isOurs(event)) return;
        event.preventDefault();
        event.stopPropagation();
        const [file, ...others] = event.dataTransfer?.files ?? [];
        if (others.length > 0) toast("Drop one file at a time.", { tone: "warning" });
        else if (file) void openPickedFile(file);
      },
      options,
    );
    return () => listening.abort();
  }, []);

  return (
    <>
      <FileInput ref={input} label="Open a file" onPick={([file]) => openPickedFile(file)} />
      {hovering && (
        <div className="drop-hint">
          <div>
            <FileUp size={28} />
            <strong>Drop to open as a new project</strong>
            <span className="muted">A Callboard project, or an agent exported from another builder</span>
          </div>
        </div>
      )}
    </>
  );
}
