import { createElement, type ReactElement } from "react";
import type { Colour, Icon } from "../../engine/kinds/kind.ts";

export interface KindLook {
  icon: Icon;
  colour: Colour;
}

interface KindIconProps {
  kind: KindLook;
  /** The side of the tile, in pixels. */
  size?: number;
}

export function KindIcon({ kind: { icon, colour }, size = 24 }: KindIconProps): ReactElement {
  const glyph = Math.round(size * 0.31) * 2;
  const style = {
    width: size,
    height: size,
    color: `var(--kind-${colour})`,
    background: `var(--kind-${colour}-soft)`,
  };
  return (
    <span className="kind-icon" style={style} aria-hidden>
      <svg
        width={glyph}
        height={glyph}
        viewBox="0 0 24 24"
        fill="none"
        stroke="currentColor"
        strokeWidth={2}
        strokeLinecap="round"
        strokeLinejoin="round"
      >
        {icon.map(([tag, attributes], key) => createElement(tag, { ...attributes, key }))}
      </svg>
    </span>
  );
}
