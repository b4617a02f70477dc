import { getCountries } from "libphonenumber-js/min";
import type { Option } from "../../engine/kinds/field.ts";

const regions = new Intl.DisplayNames("en", { type: "region" });
const languages = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" });

// `Intl` can name a language but not list them. Any other tag can be typed.
const LANGUAGES =
  "en en-US en-GB en-AU en-IN es es-419 es-ES fr fr-CA de it pt pt-BR pt-PT nl af ar bg bn ca cs cy da el et fa fi fil " +
  "gu he hi hr hu hy id is ja ka kn ko lt lv ml mr ms ne no pa pl ro ru sk sl so sr sv sw ta te th tr uk ur vi yue zh zh-TW";

export function languageName(tag: string): string {
  try {
    return languages.of(tag) ?? tag;
  } catch {
    return tag;
  }
}

export function languageOptions(): Option[] {
  return LANGUAGES.split(" ").map((value) => ({ value, label: languageName(value), help: value }));
}

export function countryOptions(): Option[] {
  return getCountries()
    .map((value) => ({ value, label: regions.of(value) ?? value, help: value }))
    .toSorted((a, b) => a.label.localeCompare(b.label));
}

export function timezoneOptions(): Option[] {
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return [...new Set([here, "UTC", ...Intl.supportedValuesOf("timeZone")])].map((value) => ({
    value,
    label: value.replaceAll("_", " "),
    help: value === here ? "This computer" : undefined,
  }));
}
