import { wrap, type Remote } from "comlink";
import { useEffect, useRef, useState } from "react";
import type { Project } from "../../engine/document/project.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import type { Exported, TargetId } from "../../formats/export.ts";
import type { Prepare } from "./worker.ts";

export interface Choice {
  target: TargetId;
  numbers: "live" | "test";
}

interface Started {
  prepare: Remote<Prepare>;
  /** Rejects if the worker fails to load, and otherwise never settles. */
  broken: Promise<never>;
}

/** The export of exactly this project and choice, made off the main thread. Undefined until it is ready. */
export function useExport(project: Project, choice: Choice): Result<Exported> | undefined {
  const started = useRef<Started>(undefined);
  const [made, setMade] = useState<{ project: Project; choice: Choice; result: Result<Exported> }>();

  useEffect(() => {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const broken = new Promise<never>((_, reject) => worker.addEventListener("error", reject));
    started.current = { prepare: wrap<Prepare>(worker), broken };
    return () => worker.terminate();
  }, []);

  useEffect(() => {
    let wanted = true;
    const { prepare, broken } = started.current as Started;
    void Promise.race([prepare(project, choice.target, choice.numbers), broken])
      .then(succeed, () =>
        fail(
          "The export could not be made. Reload the page and try again. Download project, in the project menu, still saves your work.",
        ),
      )
      .then((result) => wanted && setMade({ project, choice, result }));
    return () => {
      wanted = false;
    };
  }, [project, choice]);

  return made?.project === project && made.choice === choice ? made.result : undefined;
}
