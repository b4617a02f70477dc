import { memo, type ReactElement } from "react";
import { grow, type Box } from "../../../engine/diagram/geometry.ts";
import type { Link, FlowGeometry } from "../../../engine/diagram/flow-geometry.ts";
import { pathOf } from "../../../engine/diagram/route.ts";
import { groupBy } from "../../../utils/group-by.ts";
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
  const look = (link: Link): Look => lookOf(link, { selectedSteps, selectedLink, paint });
  const bundles = groupBy(links, (link) => `${look(link)} ${link.style}`);
  const clip = grow(area, 20);
  const joined = (bundle: Link[]): string =>
    [...new Set(bundle.map((link) => pathOf(geometry.routeOf(link), clip)))].join("");
  return (
    <svg className="canvas-lines passing-links" aria-hidden>
      {[...bundles].map(([key, bundle]) => (
        <path
          key={key}
          className="link"
          data-look={look(bundle[0])}
          data-style={bundle[0].style}
          d={joined(bundle)}
        />
      ))}
    </svg>
  );
});
