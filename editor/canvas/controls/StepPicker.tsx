import { Command, useCommandState } from "cmdk";
import { Search, Unlink } from "lucide-react";
import { Popover } from "radix-ui";
import { useRef, useState, type ReactElement } from "react";
import { unlink } from "../../../engine/edits/links.ts";
import { clamp } from "../../../utils/loose-json.ts";
import { addChoice } from "../actions/add.ts";
import { linkTo } from "../actions/links.ts";
import { toCanvasPoint, useCamera } from "../camera.ts";
import { focusCanvas } from "../focus.ts";
import { currentDiagram, useCanvas, type CanvasState } from "../state.ts";
import { currentContext, edit } from "../../state/document.ts";
import { Button } from "../../ui/Button.tsx";
import { KindIcon, type KindLook } from "../../ui/KindIcon.tsx";
import { choicesFor, search } from "../step-choices.ts";

/** The maximum number of existing steps listed. Search finds the others. */
const MOST_EXISTING = 30;
const NEW = "New step";

type Placing = NonNullable<CanvasState["picker"]>;

interface Option {
  key: string;
  label: string;
  description: string;
  kind: KindLook;
  /** Returns the id of the step to focus next. */
  choose(): string | undefined;
}

function newSteps(placing: Placing): Option[] {
  return choicesFor(currentContext(), currentDiagram().flow).map((choice) => ({
    ...choice,
    key: `new ${choice.label}`,
    choose: () => addChoice(choice, placing),
  }));
}

/** Sorted by distance, with steps on the other side of a briefing's boundary last. */
function existingSteps({ from, insert, anchor }: Placing): Option[] {
  if (!from || insert) return [];
  const { cards, geometry } = currentDiagram();
  const inPrivate =
    geometry.briefing.has(from.step) ||
    cards.get(from.step)?.rows.find(({ exit }) => exit.id === from.exit)?.exit.type === "briefing";
  return [...cards.values()]
    .filter(({ isStart }) => !isStart)
    .map((card) => {
      const { x, y } = geometry.spotOf(card.id) ?? anchor;
      const distance = card.id === from.step ? Infinity : Math.hypot(x - anchor.x, y - anchor.y);
      return { card, distance, across: Number(geometry.briefing.has(card.id) !== inPrivate) };
    })
    .sort((a, b) => a.across - b.across || a.distance - b.distance)
    .map(({ card }) => ({
      key: `existing ${card.id}`,
      label: card.name,
      description: card.summary[0]?.text.slice(0, 200) ?? card.kindLabel,
      kind: card,
      choose() {
        linkTo(from, card.id);
        return from.step;
      },
    }));
}

function Description({ options }: { options: readonly Option[] }): ReactElement {
  const key = useCommandState((state) => state.value);
  return <p className="step-description">{options.find((option) => option.key === key)?.description}</p>;
}

/** Picks a step to place: a new one or, for an exit, an existing one. */
export function StepPicker({ placing }: { placing: Placing }): ReactElement {
  const { from, insert } = placing;
  const [query, setQuery] = useState("");
  const [options] = useState(() => ({ fresh: newSteps(placing), existing: existingSteps(placing) }));
  const focusNext = useRef(from?.step);
  const row = currentDiagram()
    .cards.get(from?.step ?? "")
    ?.rows.find(({ exit }) => exit.id === from?.exit);
  const title = !row ? "Add a step" : insert ? "Insert a step" : `Where “${row.exit.label}” goes`;

  const close = (): void => {
    useCanvas.setState({ picker: null });
    focusCanvas(focusNext.current);
  };
  const groups = [
    { heading: NEW, found: search(options.fresh, query) },
    { heading: "Step in this flow", found: search(options.existing, query).slice(0, MOST_EXISTING) },
  ].filter(({ found }) => found.length > 0);
  // Enter picks the first option, so a name match must precede a description match.
  const best = search(
    groups.flatMap(({ found }) => found.slice(0, 1)),
    query,
  )[0];
  if (groups[1]?.found[0] === best) groups.reverse();

  const { width, height } = useCamera.getState();
  const { x, y } = toCanvasPoint(placing.anchor);
  const anchor = { left: clamp(x, 0, width), top: clamp(y, 0, height) };
  return (
    <Popover.Root open onOpenChange={close}>
      <Popover.Anchor className="canvas-anchor" style={anchor} />
      <Popover.Portal>
        <Popover.Content
          className="popover step-picker"
          aria-label="Choose a step"
          data-wide={options.existing.length > 0 || undefined}
          side="right"
          align="start"
          sideOffset={14}
          alignOffset={-24}
          collisionPadding={12}
          onCloseAutoFocus={(event) => event.preventDefault()}
        >
          <Command label="Search for a step" shouldFilter={false} loop>
            <div className="palette-search">
              <Search />
              <Command.Input placeholder={`${title}…`} value={query} onValueChange={setQuery} />
            </div>
            <Command.List label="Steps">
              {groups.map(({ heading, found }) => (
                <Command.Group
                  key={heading}
                  heading={<span className="section-title">{heading}</span>}
                  value={heading}
                  data-new={heading === NEW || undefined}
                >
                  {found.map((option) => (
                    <Command.Item
                      key={option.key}
                      value={option.key}
                      className="step-choice"
                      aria-label={option.label}
                      aria-description={option.description}
                      onSelect={() => {
                        focusNext.current = option.choose();
                        close();
                      }}
                    >
                      <KindIcon kind={option.kind} size={24} />
                      <span className="truncate">{option.label}</span>
                    </Command.Item>
                  ))}
                </Command.Group>
              ))}
            </Command.List>
            <Command.Empty className="muted">No step matches “{query.trim()}”.</Command.Empty>
            <Description options={groups.flatMap(({ found }) => found)} />
          </Command>
          {from && !insert && row?.linked !== undefined && (
            <Button
              variant="ghost"
              size="small"
              className="picker-unlink"
              icon={<Unlink />}
              onClick={() => {
                edit("Delete link", (project) => unlink(project, from.step, from.exit));
                close();
              }}
            >
              Remove this link
            </Button>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
