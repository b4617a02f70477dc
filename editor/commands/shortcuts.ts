import { matchesShortcut } from "./keystrokes.ts";
import { allCommands, isEnabled } from "./registry.ts";

const TEXT_FIELDS =
  "input:not([type=checkbox], [type=radio], [type=range], [type=file]), textarea, select, [contenteditable], .monaco-editor";
const OVERLAYS = "[role=dialog], [role=alertdialog], [role=menu], [role=listbox]";

export function isTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest(TEXT_FIELDS) !== null;
}

export function runShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || !event.key) return;
  if (event.target instanceof Element && event.target.closest(OVERLAYS)) return;
  const typing = isTyping(event.target);
  const command = allCommands().find(
    (each) =>
      !each.listensItself &&
      (!typing || each.whileTyping) &&
      each.shortcuts?.some((shortcut) => matchesShortcut(event, shortcut)) &&
      isEnabled(each),
  );
  if (!command) return;
  event.preventDefault();
  command.run();
}
