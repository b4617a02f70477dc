import { memo, type ReactElement } from "react";
import { grow, type Box } from "../../../engine/diagram/geometry.ts";
import type { Link, FlowGeometry } from "../../../engine/diagram/flow-geometry.ts";
import { pathOf } from "../../../engine/diagram/route.ts";
import { useView } from "../../state/view.ts";
import { lookOf, type Look } from "./look.ts";

interface PassingLinksProps {
  geometry: FlowGeometry;
  links: readonly Link[];
  area: Box;
}

/** Links whose source is outside the rendered area, merged into one path per style. */
export const PassingLinks = memo(function PassingLinks({
  geometry,
  links,
  area,
}: PassingLinksProps): ReactElement {
  const selectedSteps = useView((view) => view.selectedSteps);
  const selectedLink = useView((view) => view.selectedLink);
  const paint = useView((view) => view.paint);
  const bundles = new Map<string, { look: Look; style: Link["style"]; paths: Set<string> }>();
  const clip = grow(area, 20);
  for (const link of links) {
    const look = lookOf(link, { selectedSteps, selectedLink, paint });
    const key = `${look} ${link.style}`;
    const bundle = bundles.get(key) ?? { look, style: link.style, paths: new Set() };
    bundle.paths.add(pathOf(geometry.routeOf(link), clip));
    bundles.set(key, bundle);
  }
  return (
    <svg className="canvas-lines passing-links" aria-hidden>
      {[...bundles].map(([key, { look, style, paths }]) => (
        <path key={key} className="link" data-look={look} data-style={style} d={[...paths].join("")} />
      ))}
    </svg>
  );
});
