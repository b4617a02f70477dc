/** The locales that Retell lists. Of those that share a language, the first is the usual one. */
const LOCALES =
  `en-US en-IN en-GB en-AU en-NZ de-DE es-ES es-419 hi-IN fr-FR fr-CA ja-JP pt-PT pt-BR zh-CN ru-RU it-IT
ko-KR nl-NL nl-BE pl-PL tr-TR vi-VN ro-RO bg-BG ca-ES th-TH da-DK fi-FI el-GR hu-HU id-ID no-NO sk-SK sv-SE lt-LT lv-LV
cs-CZ ms-MY af-ZA ar-SA az-AZ bs-BA cy-GB fa-IR fil-PH gl-ES he-IL hr-HR hy-AM is-IS kk-KZ kn-IN mk-MK mr-IN ne-NP sl-SI
sr-RS sw-KE ta-IN ur-IN yue-CN uk-UA`.split(/\s/);

/** Retell's locale for a language given by its code or its English name. */
export function localeOf(language: string): string | undefined {
  const given = language.trim().toLowerCase();
  const names = new Intl.DisplayNames("en", { type: "language" });
  const isMeant = (locale: string): boolean => {
    const [code = ""] = locale.split("-");
    return code === given.split(/[-_]/)[0] || names.of(code)?.toLowerCase() === given;
  };
  return LOCALES.find((locale) => locale.toLowerCase() === given) ?? LOCALES.find(isMeant);
}
