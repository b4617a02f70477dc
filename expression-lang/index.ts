export { answerTypeIn, check, type Checked } from "./check.ts";
export { compile, type CompileOptions, type Evaluate, type Evaluation } from "./compile.ts";
export { type FunctionInfo, FUNCTIONS } from "./functions.ts";
export { KEYWORDS, nameProblem, nearestName, type Scope, toVariableName } from "./names.ts";
export { parse, type Parsed } from "./parse.ts";
export {
  hasPlaceholder,
  isSecretName,
  openPlaceholder,
  parseTemplate,
  type Placeholder,
  placeholdersIn,
  printPlaceholder,
  qualifiedName,
  replacePlaceholders,
  SECRET_PREFIX,
  secretPlaceholder,
  secretsIn,
  solePlaceholder,
  type TemplatePart,
  type TemplateSyntax,
  withoutHalfTyped,
} from "./placeholders.ts";
export { print } from "./print.ts";
export { applyFix, type ExpressionProblem, type Fix, LIMITS } from "./problems.ts";
export { NOT_FILLED_IN } from "./syntax-advice.ts";
export { checkTemplate, renameInTemplate, renderTemplate, templateVariables } from "./templates.ts";
export { type Token, tokenize, type TokenType } from "./tokenize.ts";
export {
  type BinaryOperator,
  build,
  type ComparisonOperator,
  type Expression,
  type ExpressionOf,
  type Span,
  type UnaryOperator,
  unchain,
} from "./tree.ts";
export {
  cast,
  type CastResult,
  showValue,
  toText,
  TYPE_WORDS,
  typeOfValue,
  type Value,
  valueOf,
  type ValueType,
  type Variables,
} from "./values.ts";
export { explain, renameVariable, type VariableUse, variablesIn } from "./variables.ts";
