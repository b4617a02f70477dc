import { own } from "../../utils/json.ts";
import { fail, succeed, type Result } from "../../utils/result.ts";
import { excerpt } from "../../utils/text.ts";
import type { Settings } from "../../engine/document/project.ts";
import { tidyPhoneNumber } from "../../engine/checks/phone.ts";

/**
 * A number that came out of the conversation, in E.164, if it is in one of the project's allowed countries.
 * The country code alone cannot decide that: +1 also covers Caribbean ranges that cost far more to reach.
 */
export function numberInAllowedCountry(
  given: string,
  { country, allowedCountries }: Settings,
): Result<string> {
  const phone = tidyPhoneNumber(given, country);
  if (!phone) return fail(`"${excerpt(given, 40)}" is not a full phone number, such as +14155550132.`);
  const allowed = (allowedCountries.length > 0 ? allowedCountries : [country]).map((code) =>
    code.toUpperCase(),
  );
  return phone.country && allowed.includes(phone.country)
    ? succeed(phone.number)
    : fail(`${phone.number} is not a number in an allowed country (${allowed.join(", ")}).`);
}

/** From ranges that are set aside for fiction. */
const FICTIONAL: Readonly<Record<string, string>> = {
  US: "+14155550132",
  CA: "+14165550132",
  GB: "+442079460132",
  AU: "+61255500132",
};

/** A fictional number for example arguments, in an allowed country where possible. */
export function sampleNumber({ country, allowedCountries }: Settings): string {
  const [first = country] = allowedCountries.filter((code) => Object.hasOwn(FICTIONAL, code));
  return own(FICTIONAL, first) ?? "+14155550132";
}
