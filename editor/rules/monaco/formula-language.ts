import * as monaco from "monaco-editor/editor";
import {
  type ExpressionProblem,
  type Span,
  tokenize,
  type TokenType,
} from "../../../expression-lang/index.ts";
import { completionsAt, explanationAt, type NamedVariable } from "./formula-advice.ts";

export const FORMULA = "formula";

/** What one open formula is checked against. */
export interface FormulaContext {
  variables: readonly NamedVariable[];
  problemsIn(source: string): ExpressionProblem[];
}

type Model = monaco.editor.ITextModel;

const contexts = new WeakMap<Model, FormulaContext>();

const SCOPES: Readonly<Record<TokenType, string>> = {
  number: "number",
  text: "string",
  "unclosed-text": "string",
  keyword: "keyword",
  variable: "variable",
  function: "type",
  operator: "delimiter",
  punctuation: "delimiter",
  invalid: "invalid",
};

const STATELESS: monaco.languages.IState = { clone: () => STATELESS, equals: () => true };

function rangeOf(model: Model, { from, to }: Span): monaco.Range {
  return monaco.Range.fromPositions(model.getPositionAt(from), model.getPositionAt(to));
}

/** An empty span cannot be underlined, so extend it to the previous character. */
function underlined(model: Model, { from, to }: Span): monaco.Range {
  return rangeOf(model, { from: from === to ? Math.max(0, from - 1) : from, to });
}

function problemsOf(model: Model): ExpressionProblem[] {
  const source = model.getValue();
  return source.trim() === "" ? [] : (contexts.get(model)?.problemsIn(source) ?? []);
}

export function judgeFormula(model: Model, context: FormulaContext): void {
  contexts.set(model, context);
  const markers = problemsOf(model).map((problem) => ({
    ...underlined(model, problem).toJSON(),
    message: problem.message,
    severity: monaco.MarkerSeverity.Error,
  }));
  monaco.editor.setModelMarkers(model, FORMULA, markers);
}

export function registerFormulaLanguage(): void {
  const { languages } = monaco;
  const kinds = languages.CompletionItemKind;
  const icons = { variable: kinds.Variable, function: kinds.Function, keyword: kinds.Keyword };
  languages.register({ id: FORMULA });
  languages.setLanguageConfiguration(FORMULA, {
    brackets: [["(", ")"]],
    autoClosingPairs: [
      { open: "(", close: ")" },
      { open: '"', close: '"' },
    ],
  });
  languages.setTokensProvider(FORMULA, {
    getInitialState: () => STATELESS,
    tokenize: (line) => ({
      tokens: tokenize(line).map(({ type, from }) => ({ startIndex: from, scopes: SCOPES[type] })),
      endState: STATELESS,
    }),
  });
  languages.registerCompletionItemProvider(FORMULA, {
    provideCompletionItems(model, position) {
      const { startColumn, endColumn } = model.getWordUntilPosition(position);
      const range = new monaco.Range(position.lineNumber, startColumn, position.lineNumber, endColumn);
      const found = completionsAt(
        model.getValue(),
        model.getOffsetAt(position),
        contexts.get(model)?.variables ?? [],
      );
      return {
        suggestions: found.map(({ type, label, detail, help, insert }, index) => ({
          label: { label, description: detail },
          documentation: help,
          kind: icons[type],
          insertText: insert,
          insertTextRules: languages.CompletionItemInsertTextRule.InsertAsSnippet,
          sortText: String(index).padStart(6, "0"),
          range,
        })),
      };
    },
  });
  languages.registerHoverProvider(FORMULA, {
    provideHover(model, position) {
      const found = explanationAt(
        model.getValue(),
        model.getOffsetAt(position),
        contexts.get(model)?.variables ?? [],
      );
      // A hover is Markdown, and a variable's description must stay plain text.
      const contents = found?.lines.map((line) => ({ value: line.replace(/[!-/:-@[-`{-~]/g, "\\$&") })) ?? [];
      return found && { range: rangeOf(model, found.token), contents };
    },
  });
  languages.registerCodeActionProvider(FORMULA, {
    provideCodeActions(model, range) {
      const actions = problemsOf(model).flatMap(({ fix, ...span }) => {
        if (!fix || !monaco.Range.areIntersectingOrTouching(underlined(model, span), range)) return [];
        const textEdit = { range: rangeOf(model, fix), text: fix.insert };
        const edit = { edits: [{ resource: model.uri, versionId: model.getVersionId(), textEdit }] };
        return [{ title: fix.label, kind: "quickfix", isPreferred: true, edit }];
      });
      return { actions, dispose: () => undefined };
    },
  });
}
