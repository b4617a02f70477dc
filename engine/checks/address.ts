// Separate from phone.ts, so that using these does not load libphonenumber's tables.

export function isE164(text: string): boolean {
  return /^\+[1-9]\d{6,14}$/.test(text);
}

export function isSipAddress(text: string): boolean {
  return /^sips?:[^\s<>"]+$/i.test(text);
}
