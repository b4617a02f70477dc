/** The strongly connected components that contain a cycle. Iterative, as flows can be very deep. */
export function loopsAmong(ids: readonly string[], next: (id: string) => readonly string[]): string[][] {
  // The traversals work on indexes instead of ids.
  const positions = new Map<string, number>();
  for (const id of ids) if (!positions.has(id)) positions.set(id, positions.size);
  const unique = [...positions.keys()];
  const predecessors = unique.map((): number[] => []);
  const successors = unique.map((id, from) => {
    const targets: number[] = [];
    for (const target of next(id)) {
      const to = positions.get(target);
      if (to === undefined) continue;
      targets.push(to);
      predecessors[to]?.push(from);
    }
    return targets;
  });

  // Kosaraju's algorithm: order by DFS finish time, then traverse the reversed graph from the last to finish.
  const finished: number[] = [];
  const waiting = new Uint8Array(unique.length);
  const followed = new Uint32Array(unique.length);
  for (let root = 0; root < unique.length; root++) {
    const stack = waiting[root] ? [] : [root];
    waiting[root] = 1;
    for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
      const target = successors[top]?.[(followed[top] as number)++];
      if (target === undefined) {
        finished.push(top);
        stack.pop();
      } else if (!waiting[target]) {
        waiting[target] = 1;
        stack.push(target);
      }
    }
  }

  const loops: string[][] = [];
  for (const root of finished.reverse()) {
    if (!waiting[root]) continue;
    waiting[root] = 0;
    const group = [root];
    for (const at of group) {
      for (const before of predecessors[at] ?? []) {
        if (waiting[before]) group.push(before);
        waiting[before] = 0;
      }
    }
    if (group.length > 1 || successors[root]?.includes(root))
      loops.push([root, ...group.slice(1).reverse()].map((at) => unique[at] as string));
  }
  return loops;
}
