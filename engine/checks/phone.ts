import { isSupportedCountry, parsePhoneNumberFromString } from "libphonenumber-js/min";

export interface PhoneNumber {
  /** Bare E.164. */
  number: string;
  extension?: string;
  /** ISO 3166, where the number shows it. */
  country?: string;
}

/** Parses a typed or pasted number. Only its length is validated, so that test ranges such as 555 pass. */
export function tidyPhoneNumber(text: string, country: string): PhoneNumber | undefined {
  // Contact apps wrap numbers in invisible direction marks.
  const typed = text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .trim()
    .replace(/^tel:/i, "")
    .replace(/^\(\+/, "+(");
  const defaultCountry = isSupportedCountry(country) ? country : undefined;
  const parsed = parsePhoneNumberFromString(typed, { defaultCountry, extract: false });
  return parsed?.isPossible()
    ? { number: parsed.number, extension: parsed.ext, country: parsed.country }
    : undefined;
}
