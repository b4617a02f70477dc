/** The API keys of the two web tools, each with the one host that it may be sent to. */
export const SERVICE_KEYS = {
  SERPER_API_KEY: "google.serper.dev",
  FIRECRAWL_API_KEY: "api.firecrawl.dev",
} as const;

/** Normalises a host or a URL to the form in which approvals are stored. */
export function approvedHost(typed: string): string | undefined {
  const url = typed.includes("://") ? typed.trim() : `https://${typed.trim()}`;
  return URL.canParse(url) && /^https?:\/\/[^*]+$/i.test(url)
    ? new URL(url).origin.replace(/^https:\/\//, "")
    : undefined;
}
