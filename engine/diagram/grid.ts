import { overlaps, type Box } from "./geometry.ts";

const CELL = 512;

/** A spatial hash of boxes, for area queries. */
export class Grid<T extends Box> {
  readonly all: T[] = [];
  readonly #cells = new Map<number, T[]>();

  constructor(boxes: Iterable<T> = []) {
    for (const box of boxes) this.add(box);
  }

  add(box: T): void {
    this.all.push(box);
    for (const key of cellsOf(box)) {
      const cell = this.#cells.get(key);
      if (cell) cell.push(box);
      else this.#cells.set(key, [box]);
    }
  }

  within(area: Box): T[] {
    const cells = (area.width / CELL + 2) * (area.height / CELL + 2);
    if (cells > this.all.length / 4) return this.all.filter((box) => overlaps(box, area));
    const found = new Set<T>();
    for (const key of cellsOf(area))
      for (const box of this.#cells.get(key) ?? []) if (overlaps(box, area)) found.add(box);
    return [...found];
  }
}

/** Distant cells may collide, which costs a little time but never gives a wrong answer. */
function cellsOf(box: Box): number[] {
  const [left, top] = [Math.floor(box.x / CELL), Math.floor(box.y / CELL)];
  const columns = Math.floor((box.x + box.width) / CELL) - left;
  const rows = Math.floor((box.y + box.height) / CELL) - top;
  const keys: number[] = [];
  for (let column = 0; column <= columns; column++)
    for (let row = 0; row <= rows; row++) keys.push((left + column) * 8191 + top + row);
  return keys;
}
