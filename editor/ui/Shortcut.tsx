import type { ReactElement } from "react";
import { keyCaps } from "../commands/keystrokes.ts";

/** Renders a shortcut such as "Mod+Z" as this platform's key caps. */
export function Shortcut({ shortcut }: { shortcut: string }): ReactElement {
  return (
    <span className="keys">
      {keyCaps(shortcut).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}
