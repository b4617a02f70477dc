import type { KeyboardEvent, ReactElement } from "react";

const KEYPAD_KEYS = Object.entries({
  1: "",
  2: "ABC",
  3: "DEF",
  4: "GHI",
  5: "JKL",
  6: "MNO",
  7: "PQRS",
  8: "TUV",
  9: "WXYZ",
}).concat([
  ["*", ""],
  ["0", ""],
  ["#", ""],
]);

/** While it has focus, typed digits press the keypad keys. */
export function DialPad({ onPress }: { onPress: (key: string) => void }): ReactElement {
  const typed = (event: KeyboardEvent): void => {
    if (!/^[\d*#]$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    onPress(event.key);
  };
  return (
    <div className="dial-pad" role="group" aria-label="Dial pad">
      {KEYPAD_KEYS.map(([key, letters]) => (
        <button
          key={key}
          type="button"
          aria-label={key}
          data-letters={letters}
          onKeyDown={typed}
          onClick={() => onPress(key)}
        >
          {key}
        </button>
      ))}
    </div>
  );
}
