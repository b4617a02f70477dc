// Completion appears only if its controller is imported before Monaco is first used.
import "monaco-editor/editor/contrib/suggest/browser/suggestController";
import "monaco-editor/features/codeAction/register";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/placeholderText/register";
import "monaco-editor/features/wordOperations/register";
import * as monaco from "monaco-editor/editor";
import "monaco-editor/languages/definitions/javascript/register";
import "monaco-editor/languages/definitions/python/register";
import { registerFormulaLanguage } from "./formula-language.ts";

registerFormulaLanguage();

export const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  automaticLayout: true,
  // Otherwise the scrolling panel clips the suggestion list.
  fixedOverflowWidgets: true,
  // Tab moves on to the next field, as it does everywhere else.
  tabFocusMode: true,
  // Our shortcuts and assistive technology recognise only a real textarea.
  editContext: false,
  wordBasedSuggestions: "off",
  wordWrap: "on",
  fontSize: 12,
  lineHeight: 20,
  padding: { top: 4, bottom: 4 },
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  lightbulb: { enabled: monaco.editor.ShowLightbulbIconMode.Off },
  scrollbar: { alwaysConsumeMouseWheel: false, verticalScrollbarSize: 8, useShadows: false },
  scrollBeyondLastLine: false,
  folding: false,
  lineDecorationsWidth: 9,
  lineNumbersMinChars: 3,
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  renderLineHighlight: "none",
  renderValidationDecorations: "on",
};

/** Monaco needs literal colours, so they are read from the current theme's CSS variables. */
export function matchTheme(appearance: "light" | "dark"): void {
  const style = getComputedStyle(document.documentElement);
  // The minifier shortens #ffffff to #fff, which Monaco rejects.
  const colour = (name: string): string =>
    style
      .getPropertyValue(`--${name}`)
      .trim()
      .replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
  const tokens = {
    keyword: "kind-violet",
    string: "kind-green",
    number: "kind-orange",
    variable: "kind-blue",
    type: "kind-teal",
    comment: "text-faint",
  };
  monaco.editor.defineTheme("callboard", {
    base: appearance === "dark" ? "vs-dark" : "vs",
    inherit: true,
    rules: Object.entries(tokens).map(([token, name]) => ({ token, foreground: colour(name) })),
    colors: {
      "editor.background": colour("surface"),
      "editor.foreground": colour("text"),
      "editor.placeholder.foreground": colour("text-faint"),
      "editorLineNumber.foreground": colour("text-faint"),
      "editorWidget.background": colour("surface-raised"),
      "editorWidget.border": colour("border-strong"),
      "editorError.foreground": colour("danger"),
      focusBorder: colour("surface"),
    },
  });
  monaco.editor.setTheme("callboard");
}
