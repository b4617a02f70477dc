/** The keys of the two web tools, with the one host that each is for. */
export const SERVICE_KEYS = {
  SERPER_API_KEY: "google.serper.dev",
  FIRECRAWL_API_KEY: "api.firecrawl.dev",
} as const;

/** A host as an approval holds it, from a host or a URL. */
export function approvedHost(typed: string): string | undefined {
  const url = typed.includes("://") ? typed.trim() : `https://${typed.trim()}`;
  return URL.canParse(url) && /^https?:\/\/[^*]+$/i.test(url)
    ? new URL(url).origin.replace(/^https:\/\//, "")
    : undefined;
}
