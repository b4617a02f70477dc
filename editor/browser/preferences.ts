// localStorage may be blocked or full. Losing a preference is not worth reporting.

export function readPreference(name: string): string | undefined {
  try {
    return localStorage.getItem(`callboard.${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writePreference(name: string, value: string): void {
  try {
    localStorage.setItem(`callboard.${name}`, value);
  } catch {
    // The in-memory value lasts until the tab closes.
  }
}
