/** The strongly connected components that contain a cycle. Iterative, as flows can be very deep. */
export function loopsAmong(ids: readonly string[], next: (id: string) => readonly string[]): string[][] {
  const predecessors = new Map(ids.map((id) => [id, [] as string[]]));
  for (const id of predecessors.keys()) for (const target of next(id)) predecessors.get(target)?.push(id);

  // Kosaraju's algorithm: order by DFS finish time, then traverse the reversed graph from the last to finish.
  const finished: string[] = [];
  const unvisited = new Set(ids);
  const visit = (id: string): { id: string; targets: string[] } => ({ id, targets: next(id).toReversed() });
  for (const root of ids) {
    const stack = unvisited.delete(root) ? [visit(root)] : [];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const target = top.targets.pop();
      if (target === undefined) {
        finished.push(top.id);
        stack.pop();
      } else if (unvisited.delete(target)) stack.push(visit(target));
    }
  }

  const loops: string[][] = [];
  const ungrouped = new Set(ids);
  for (const root of finished.reverse()) {
    if (!ungrouped.delete(root)) continue;
    const group = [root];
    for (const id of group)
      for (const before of predecessors.get(id) ?? []) if (ungrouped.delete(before)) group.push(before);
    if (group.length > 1 || next(root).includes(root)) loops.push([root, ...group.slice(1).reverse()]);
  }
  return loops;
}
