import type { JsonObject } from "../../../utils/json.ts";
import { allSteps } from "../../../engine/document/lookup.ts";
import type { LibraryItem, Step } from "../../../engine/document/project.ts";
import type { ProjectContext } from "../../../engine/kinds/kind.ts";
import type { ExportReport } from "./report.ts";
import { UniqueNames } from "../../../utils/unique-names.ts";

const request = { method: "POST", effect: "reads" };

/** Built-in tools that are one request to a public service, by their kind. */
const SERVICES: ReadonlyMap<string, { name: string; note: string; config: JsonObject }> = new Map([
  [
    "web-search",
    {
      name: "web_search",
      note: "Web search asks Serper directly, for pages only, and the model reads its whole reply.",
      config: {
        ...request,
        description: "Search the web for current information.",
        url: "https://google.serper.dev/search",
        headers: [{ name: "X-API-KEY", value: "{{vars.SERPER_API_KEY}}" }],
        arguments: [{ name: "q", description: "What to search for" }],
      },
    },
  ],
  [
    "retrieve-webpage",
    {
      name: "retrieve_webpage",
      note: "Retrieve a webpage asks Firecrawl directly, and the model reads its whole reply.",
      config: {
        ...request,
        description: "Fetch one webpage and read it as Markdown.",
        url: "https://api.firecrawl.dev/v2/scrape",
        headers: [{ name: "Authorization", value: "Bearer {{vars.FIRECRAWL_API_KEY}}" }],
        arguments: [{ name: "url", description: "The full address, starting with https://" }],
      },
    },
  ],
]);

/** The project with an API tool instead of each web tool, for a runtime that can send requests. */
export function withServicesAsRequests(ctx: ProjectContext): ProjectContext {
  const { project } = ctx;
  const isService = ({ kind, off }: { kind: string; off?: boolean }): boolean => !off && SERVICES.has(kind);
  if (!allSteps(project).some(({ tools }) => tools?.some(isService))) return ctx;
  const ids = new UniqueNames(project.library.map(({ id }) => id));
  const items = new Map<string, LibraryItem>();
  const rewritten = (step: Step): Step => ({
    ...step,
    tools: step.tools?.map((tool) => {
      const service = SERVICES.get(tool.kind);
      if (!service || tool.off) return tool;
      const { name, config } = service;
      const item = items.get(name) ?? { id: ids.take(name), kind: "api-tool", name, config };
      items.set(name, item);
      return { ...tool, kind: "use-tool", config: { item: item.id } };
    }),
  });
  const flows = project.flows.map((flow) => ({ ...flow, steps: flow.steps.map(rewritten) }));
  const library = [...project.library, ...items.values()];
  return { ...ctx, project: { ...project, flows, library } };
}

export function reportServices({ project }: ProjectContext, report: ExportReport): void {
  for (const step of allSteps(project)) {
    for (const { kind, off } of step.tools ?? []) {
      const service = SERVICES.get(kind);
      if (service && !off) report.approximated(step, service.note);
    }
  }
}
