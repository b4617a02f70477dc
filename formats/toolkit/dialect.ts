import type { CallFact } from "../../engine/document/project.ts";
import type { TemplateSyntax } from "../../expression-lang/index.ts";

/** What the toolkit needs to know about a vendor, for import and export alike. */
export interface Dialect extends TemplateSyntax {
  /** Its key in `origin`, and its export target. */
  id: string;
  /** Its name, as users know it. */
  label: string;
  /** Its built-in variables that match one of our call facts. Of several for one fact, exports use the first. */
  facts: ReadonlyMap<string, CallFact>;
  /** Its other built-in variables, which import as call inputs. */
  supplies?: RegExp;
  /** Leaves the spaces in `{{ name }}` alone in both directions, which an exact round trip needs. */
  keepsSpacing?: boolean;
  /** Whether its files can define HTTP tools. */
  sendsRequests?: boolean;
}

/** The variable that stands for the URL of an imported tool whose file gives none. */
export const NO_ADDRESS_VARIABLE = "server_url";
export const NO_ADDRESS = `{{${NO_ADDRESS_VARIABLE}}}`;
