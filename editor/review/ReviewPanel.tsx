import { FileDown, Info } from "lucide-react";
import { useEffect, type ReactElement } from "react";
import { ROUTING_ONLY } from "../../engine/review/coverage-paint.ts";
import { useCommands, inGroup } from "../commands/registry.ts";
import { useDocument } from "../state/document.ts";
import { setPaint } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { CommentsTab } from "./CommentsTab.tsx";
import { CompareTab } from "./CompareTab.tsx";
import { ExploreTab } from "./ExploreTab.tsx";
import { downloadReport, exploreProject, useReview, type ReviewTab } from "./review-state.ts";
import { TestsTab } from "./TestsTab.tsx";
import "./review.css";

const PANELS = { tests: TestsTab, explore: ExploreTab, compare: CompareTab, comments: CommentsTab };

function show(tab: ReviewTab): void {
  useReview.setState({ tab });
}

export function ReviewPanel(): ReactElement {
  const tab = useReview((review) => review.tab);
  const reporting = useReview((review) => review.running.report !== undefined);
  const open = useDocument(({ project }) => project.comments.filter(({ resolved }) => !resolved).length);
  useCommands(
    inGroup("Review", [
      { id: "review.explore", label: "Try every exit", run: () => void exploreProject() },
      { id: "review.compare", label: "Compare with another version", run: () => show("compare") },
      { id: "review.report", label: "Download the review report", run: () => void downloadReport() },
    ]),
  );
  useEffect(() => {
    if (tab === "comments") setPaint(null);
  }, [tab]);
  const tabs = [
    { value: "tests", label: "Test calls" },
    { value: "explore", label: "Explore" },
    { value: "compare", label: "Compare" },
    { value: "comments", label: open > 0 ? `Comments (${open})` : "Comments" },
  ] as const;
  const Panel = PANELS[tab];
  return (
    <div className="fill-column">
      <Tabs label="Ways to review" value={tab} tabs={tabs} onChange={show}>
        <Panel />
      </Tabs>
      <div className="review-foot">
        <Info size={14} />
        <p>{ROUTING_ONLY}</p>
        <Button
          size="small"
          icon={<FileDown />}
          disabled={reporting}
          aria-label="Download the report"
          onClick={downloadReport}
        >
          {reporting ? "Writing…" : "Report"}
        </Button>
      </div>
    </div>
  );
}
