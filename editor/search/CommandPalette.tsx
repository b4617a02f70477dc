import { Command as List } from "cmdk";
import { Search } from "lucide-react";
import { useState, type ReactElement } from "react";
import { flushSync } from "react-dom";
import { kindOf, stepName } from "../../engine/kinds/catalog.ts";
import { closeDialog } from "../state/overlays.ts";
import { useProjectContext } from "../state/document.ts";
import { reveal } from "../state/view.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Shortcut } from "../ui/Shortcut.tsx";
import { KindIcon } from "../ui/KindIcon.tsx";
import { allCommands, byGroup, isEnabled } from "../commands/registry.ts";
import { holdsAll, searchSteps, searchWords } from "./step-search.ts";
import "./search.css";

const STEPS_SHOWN = 30;

/** The dialog must be gone, and focus restored, before the action moves focus or opens another dialog. */
function choose(action: () => void): void {
  flushSync(closeDialog);
  action();
}

export function CommandPalette(): ReactElement {
  const ctx = useProjectContext();
  const [query, setQuery] = useState("");
  // Captured before the palette takes focus, which some commands' `enabled` depends on.
  const [commands] = useState(() =>
    allCommands().filter((command) => command.id !== "search" && isEnabled(command)),
  );

  const words = searchWords(query);
  const { matches, total } = searchSteps(ctx, query, STEPS_SHOWN);
  const offered = commands.filter(({ label, group }) => holdsAll(`${label} ${group}`, words));
  const commandGroups = byGroup(offered).map(([group, members]) => (
    <List.Group key={group} heading={group}>
      {members.map(({ id, label, shortcuts, run }) => (
        <List.Item key={id} value={`command ${id}`} onSelect={() => choose(run)}>
          <span className="finder-words truncate">{label}</span>
          {shortcuts?.[0] && <Shortcut shortcut={shortcuts[0]} />}
        </List.Item>
      ))}
    </List.Group>
  ));
  const stepGroup = total > 0 && (
    <List.Group
      key="matching steps"
      heading={total > matches.length ? `Steps (the best ${matches.length} of ${total})` : "Steps"}
    >
      {matches.map(({ step, flow, excerpt }) => (
        <List.Item
          key={step.id}
          value={`step ${encodeURIComponent(step.id)}`}
          onSelect={() => choose(() => reveal(step.id))}
        >
          <KindIcon kind={kindOf(ctx.catalog, step)} />
          <span className="finder-words truncate">
            <strong>{stepName(ctx.catalog, step)}</strong> <span className="muted">{excerpt}</span>
          </span>
          {ctx.project.flows.length > 1 && (
            <span className="finder-flow truncate">{flow.name || "Main flow"}</span>
          )}
        </List.Item>
      ))}
    </List.Group>
  );
  // A query that starts a command's name ranks commands first, even if a step's prompt contains it.
  const namesCommand = offered.some(({ label }) => searchWords(label).join(" ").startsWith(words.join(" ")));
  const namesStep = matches[0] && holdsAll(stepName(ctx.catalog, matches[0].step), words);

  return (
    <Dialog onClose={closeDialog} title="Search steps and commands" className="command-palette">
      <List label="Search steps and commands" shouldFilter={false} vimBindings={false} loop>
        <div className="finder-input">
          <Search />
          <List.Input
            value={query}
            onValueChange={setQuery}
            placeholder="Find a step by its name or words, or run a command"
          />
        </div>
        <List.List label="Results">
          {namesCommand && !namesStep ? [...commandGroups, stepGroup] : [stepGroup, ...commandGroups]}
        </List.List>
        {total + offered.length === 0 && (
          <p className="finder-none" role="status">
            No step or command has those words.
          </p>
        )}
      </List>
    </Dialog>
  );
}
