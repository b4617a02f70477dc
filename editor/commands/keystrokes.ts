const ON_MAC = typeof navigator !== "undefined" && /Mac|iPhone|iPad/.test(navigator.userAgent);

const CAPS: Record<string, string> = {
  Mod: ON_MAC ? "⌘" : "Ctrl",
  Alt: ON_MAC ? "⌥" : "Alt",
  Escape: "Esc",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

type Keystroke = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

function partsOf(shortcut: string): string[] {
  return shortcut.split(/\+(?!$)/);
}

/** The key cap labels of a shortcut. */
export function keyCaps(shortcut: string): string[] {
  return partsOf(shortcut).map((part) => CAPS[part] ?? part);
}

export function matchesShortcut(keystroke: Keystroke, shortcut: string): boolean {
  const parts = partsOf(shortcut);
  const key = parts.at(-1) ?? "";
  if (parts.includes("Mod") !== (keystroke.ctrlKey || keystroke.metaKey)) return false;
  if (parts.includes("Alt") !== keystroke.altKey) return false;
  // Whether a symbol needs Shift depends on the keyboard layout.
  const isSymbol = /^[^a-z0-9]$/i.test(key);
  if (!isSymbol && parts.includes("Shift") !== keystroke.shiftKey) return false;
  if (keystroke.key.toLowerCase() === (key === "Space" ? " " : key.toLowerCase())) return true;
  // Shift, Option and non-Latin layouts change `key`, so fall back on the physical `code`.
  return (
    !/^[a-z]$/i.test(keystroke.key) && (keystroke.code === `Key${key}` || keystroke.code === `Digit${key}`)
  );
}
