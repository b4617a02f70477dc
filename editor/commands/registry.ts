import { useEffect, useRef, useState } from "react";
import { groupBy } from "../../utils/group-by.ts";

export interface Command {
  id: string;
  label: string;
  /** Its heading in the command palette and the shortcut sheet. */
  group: string;
  /** Such as "Mod+Shift+Z", "Delete" or "?". Mod is Command on a Mac and Ctrl elsewhere. */
  shortcuts?: readonly string[];
  /** The shortcut also works while a text field has focus. */
  whileTyping?: boolean;
  /** The shortcut is only listed: its owner handles the event (as for copy and paste). */
  listensItself?: boolean;
  run(): void;
  enabled?(): boolean;
}

/** Each source with its render order, which puts the app's commands before those of its panels. */
const sources = new Map<{ current: readonly Command[] }, number>();
let rendered = 0;

/** Registers commands while the component is mounted. The list need not be memoised. */
export function useCommands(commands: readonly Command[]): void {
  const source = useRef(commands);
  const [place] = useState(() => rendered++);
  useEffect(() => {
    source.current = commands;
  });
  useEffect(() => {
    sources.set(source, place);
    return () => void sources.delete(source);
  }, [place]);
}

export function allCommands(): Command[] {
  return [...sources].sort(([, a], [, b]) => a - b).flatMap(([source]) => source.current);
}

export function isEnabled(command: Command): boolean {
  return command.enabled?.() ?? true;
}

/** Returns whether an enabled command with this id was found. */
export function runCommand(id: string): boolean {
  const command = allCommands().find((each) => each.id === id && isEnabled(each));
  command?.run();
  return command !== undefined;
}

export function inGroup(group: string, commands: readonly Omit<Command, "group">[]): Command[] {
  return commands.map((command) => ({ ...command, group }));
}

/** In the order that each group first appears. */
export function byGroup(commands: readonly Command[]): [group: string, members: Command[]][] {
  return [...groupBy(commands, ({ group }) => group)];
}
