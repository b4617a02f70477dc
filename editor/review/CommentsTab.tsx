import { Check, RotateCcw, Trash2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import { mainFlow } from "../../engine/document/lookup.ts";
import type { Comment } from "../../engine/document/project.ts";
import { stepName } from "../../engine/kinds/catalog.ts";
import { nameOfStep } from "../../engine/review/run-test.ts";
import { edit, newId, useDocument, useProjectContext, useReadOnly } from "../state/document.ts";
import { reveal, useView } from "../state/view.ts";
import { readPreference, writePreference } from "../browser/preferences.ts";
import { describeTime } from "../storage/versions.ts";
import { Button } from "../ui/Button.tsx";
import { Collapsible } from "../ui/Collapsible.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { useReview } from "./review-state.ts";
import { ShortList } from "./ShortList.tsx";

function changeComments(label: string, change: (comments: Comment[]) => Comment[]): void {
  edit(label, (project) => ({ ...project, comments: change(project.comments) }));
}

function NewComment(): ReactElement {
  const { project, catalog } = useProjectContext();
  const step = useView((view) => [...view.selectedSteps][0]) ?? mainFlow(project).steps[0]?.id;
  const text = useReview((review) => review.draftComment ?? "");
  const [author, setAuthor] = useState(() => readPreference("author") ?? "");
  const add = (): void => {
    if (step === undefined || text.trim() === "") return;
    const comment = {
      id: newId(),
      step,
      text: text.trim(),
      author: author.trim() || undefined,
      writtenAt: new Date().toISOString(),
    };
    changeComments("Add a comment", (comments) => [...comments, comment]);
    writePreference("author", author);
    useReview.setState({ draftComment: "" });
  };
  return (
    <div className="new-comment">
      <label htmlFor="commented-step">Step to comment on</label>
      <select id="commented-step" value={step} onChange={({ target }) => reveal(target.value)}>
        {project.flows.map((flow, index) => (
          <optgroup key={flow.id} label={index === 0 ? "Main flow" : flow.name}>
            {flow.steps.map((other) => (
              <option key={other.id} value={other.id}>
                {stepName(catalog, other)}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <textarea
        aria-label="Comment"
        rows={3}
        placeholder="Say what should change."
        value={text}
        onChange={({ target }) => useReview.setState({ draftComment: target.value })}
        onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && add()}
      />
      <div className="test-line">
        <input
          aria-label="Your name"
          placeholder="Your name (optional)"
          value={author}
          onChange={({ target }) => setAuthor(target.value)}
        />
        <Button variant="primary" disabled={text.trim() === "" || step === undefined} onClick={add}>
          Add comment
        </Button>
      </div>
    </div>
  );
}

function Comments({ label, comments }: { label: string; comments: readonly Comment[] }): ReactElement {
  const ctx = useProjectContext();
  const readOnly = useReadOnly();
  return (
    <ShortList label={label} items={comments}>
      {(comment) => {
        const { id, step, text, author, writtenAt, resolved } = comment;
        const toggle = (): void =>
          changeComments(resolved ? "Reopen a comment" : "Resolve a comment", (all) =>
            all.map((other) =>
              other === comment ? { ...other, resolved: resolved ? undefined : true } : other,
            ),
          );
        return (
          <li key={id} className="review-row">
            <button type="button" className="review-words" onClick={() => reveal(step)}>
              <span>{nameOfStep(ctx, step) ?? "A deleted step"}</span>
              <span className="comment-text">{text}</span>
              <small>
                {[author, writtenAt && describeTime(Date.parse(writtenAt))].filter(Boolean).join(" · ")}
              </small>
            </button>
            <IconButton
              size="small"
              disabled={readOnly}
              label={resolved ? "Reopen" : "Resolve"}
              icon={resolved ? <RotateCcw /> : <Check />}
              onClick={toggle}
            />
            <IconButton
              size="small"
              disabled={readOnly}
              label="Delete comment"
              icon={<Trash2 />}
              onClick={() =>
                changeComments("Delete a comment", (all) => all.filter((other) => other !== comment))
              }
            />
          </li>
        );
      }}
    </ShortList>
  );
}

export function CommentsTab(): ReactElement {
  const comments = useDocument(({ project }) => project.comments);
  const readOnly = useReadOnly();
  const [open, resolved] = [comments.filter((one) => !one.resolved), comments.filter((one) => one.resolved)];
  return (
    <div className="review-body">
      {!readOnly && <NewComment />}
      {open.length > 0 ? (
        <Comments label="Comments" comments={open.toReversed()} />
      ) : (
        <p className="muted">
          No open comments. They are kept in the project, show on their step's card and appear in the report.
        </p>
      )}
      {resolved.length > 0 && (
        <Collapsible title={`${resolved.length} resolved`}>
          <Comments label="Resolved comments" comments={resolved.toReversed()} />
        </Collapsible>
      )}
    </div>
  );
}
