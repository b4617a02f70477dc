import { codeConnector } from "../code-connector.ts";

export const connector = codeConnector("javascript");
