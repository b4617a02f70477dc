import { lazy, type ReactElement, Suspense } from "react";
import type { CodeEditorProps } from "./monaco/CodeEditor.tsx";
import "./rules.css";

const CodeEditor = lazy(async () => ({ default: (await import("./monaco/CodeEditor.tsx")).CodeEditor }));

/** Loads Monaco on first use, and shows the plain text meanwhile. */
export function CodeInput(props: CodeEditorProps): ReactElement {
  return (
    <Suspense
      fallback={
        <pre className="code-input" aria-busy>
          {props.value || " "}
        </pre>
      }
    >
      <CodeEditor {...props} />
    </Suspense>
  );
}
