// A browser may block or fill localStorage. A preference is not worth an error.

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
    // It holds until the tab closes.
  }
}
