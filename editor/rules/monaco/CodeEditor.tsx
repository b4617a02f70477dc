import { matchTheme, OPTIONS } from "./setup.ts";
import * as monaco from "monaco-editor/editor";
import { type KeyboardEvent, type ReactElement, useEffect, useEffectEvent, useRef } from "react";
import type { Change } from "../../fields/control.ts";
import { useReadOnly } from "../../state/document.ts";
import { useView } from "../../state/view.ts";
import { FORMULA, type FormulaContext, judgeFormula } from "./formula-language.ts";

export interface CodeEditorProps {
  label: string;
  language: "formula" | "python" | "javascript" | "json";
  value: string;
  onChange: Change<string>;
  placeholder?: string;
  formula?: FormulaContext;
}

const TALLEST = 360;

export function CodeEditor({
  label,
  language,
  value,
  onChange,
  placeholder,
  formula,
}: CodeEditorProps): ReactElement {
  // The focus target for Escape. It follows the editor in the DOM, so Tab continues past it.
  const outside = useRef<HTMLDivElement>(null);
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<monaco.editor.IStandaloneCodeEditor>(null);
  const appearance = useView((view) => view.appearance);
  const readOnly = useReadOnly();
  const report = useEffectEvent((text: string) => onChange(text, { typing: true }));

  useEffect(() => matchTheme(appearance), [appearance]);

  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const isFormula = language === FORMULA;
    const made = monaco.editor.create(element, {
      ...OPTIONS,
      // JSON is highlighted as JavaScript, as Monaco's JSON mode would load a language server.
      language: language === "json" ? "javascript" : language,
      lineNumbers: isFormula ? "off" : "on",
      fontFamily: getComputedStyle(element).fontFamily,
    });
    const fit = (): void => {
      element.style.height = `${Math.min(TALLEST, Math.max(isFormula ? 0 : 88, made.getContentHeight()))}px`;
    };
    fit();
    made.onDidContentSizeChange(fit);
    made.onDidChangeModelContent(({ isFlush }) => isFlush || report(made.getValue()));
    editor.current = made;
    return () => made.dispose();
  }, [language]);

  useEffect(() => {
    editor.current?.updateOptions({ ariaLabel: label, placeholder, readOnly });
  }, [language, label, placeholder, readOnly]);

  useEffect(() => {
    const model = editor.current?.getModel();
    if (!model) return;
    if (model.getValue() !== value) model.setValue(value);
    if (formula) judgeFormula(model, formula);
  }, [language, value, formula]);

  /** Monaco consumes the Escape that closes one of its widgets, so any that arrives here leaves the editor. */
  function leave(event: KeyboardEvent): void {
    if (event.key !== "Escape" || event.target === outside.current) return;
    event.preventDefault();
    outside.current?.focus();
  }

  return (
    <div className="code-input" onKeyDown={leave}>
      <div ref={host} />
      <div ref={outside} className="code-outside" role="group" aria-label={`${label} editor`} tabIndex={-1} />
    </div>
  );
}
