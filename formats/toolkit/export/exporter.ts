import type { Exporter, Written } from "../../format.ts";
import type { Dialect } from "../dialect.ts";
import { exportContext, type ExportContext } from "./context.ts";
import { reportVendorOnlyParts } from "./losses.ts";
import { reportServices, withServicesAsRequests } from "./services.ts";

/** Wraps a vendor's `write` in the passes that every export to a runtime shares. */
export function runtimeExporter(
  dialect: Dialect,
  write: (out: ExportContext) => Omit<Written, "report">,
): Exporter {
  return {
    write(ctx, { numbers }) {
      const out = exportContext(dialect.sendsRequests ? withServicesAsRequests(ctx) : ctx, dialect, numbers);
      const written = write(out);
      if (dialect.sendsRequests) reportServices(ctx, out.report);
      reportVendorOnlyParts(out.project, dialect.id, out.report);
      return { ...written, report: out.report.lines };
    },
  };
}
