import { expect, test } from "vitest";
import { hideSecrets } from "./secrets.ts";

// Put together here, so that no scanner takes this file for a leak.
const RANDOM = ["q7Zp", "2mXv", "9Lk4", "Tr8w", "B3nc", "6Ydh"].join("");

test.each([
  [
    { headers: { Authorization: "Bearer abc" } },
    { headers: { Authorization: "Bearer {{vars.authorization}}" } },
  ],
  [{ headers: { "X-Api-Key": "letmein" } }, { headers: { "X-Api-Key": "{{vars.api_key}}" } }],
  [{ headers: { "X-Shop": "h7d92kfh3" } }, { headers: { "X-Shop": "{{vars.shop}}" } }],
  [
    { headers: [{ name: "apiKey", value: "abc" }] },
    { headers: [{ name: "apiKey", value: "{{vars.api_key}}" }] },
  ],
  [{ query_params: { key: "abc", page: "2" } }, { query_params: { key: "{{vars.key}}", page: "2" } }],
  [{ cal_api_key: "anything" }, { cal_api_key: "{{vars.cal_api_key}}" }],
  [
    { url: "https://a.example/?id=1&access_token=abc#x" },
    { url: "https://a.example/?id=1&access_token={{vars.access_token}}#x" },
  ],
  [{ url: "https://bob:p@ss@a.example/x" }, { url: "https://bob:{{vars.url_password}}@a.example/x" }],
  [
    { url: "https://hooks.slack.com/services/T1/B2/c3" },
    { url: "https://hooks.slack.com/services/{{vars.webhook_key}}" },
  ],
  [{ code: "const API_KEY = 'letmein';" }, { code: "const API_KEY = '{{vars.api_key}}';" }],
  [{ code: `send("${RANDOM}")` }, { code: 'send("{{vars.key}}")' }],
  [{ code: "h.set('x-api-key', 'abc12345')" }, { code: "h.set('x-api-key', '{{vars.api_key}}')" }],
  [
    { properties: { token: { type: "string", const: "abc" } } },
    { properties: { token: { type: "string", const: "{{vars.token}}" } } },
  ],
  [{ default_dynamic_variables: { crm: RANDOM } }, { default_dynamic_variables: { crm: "{{vars.crm}}" } }],
  [{ prompt: `Use sk-${RANDOM}.` }, { prompt: "Use {{vars.api_key}}." }],
  [
    { note: "It is abc12345.", secret: "abc12345" },
    { note: "It is {{vars.secret}}.", secret: "{{vars.secret}}" },
  ],
  [
    [{ token: "a" }, { token: "b" }, { token: "a" }],
    [{ token: "{{vars.token}}" }, { token: "{{vars.token_2}}" }, { token: "{{vars.token}}" }],
  ],
])("an API key becomes a reference: %j", (file, hidden) => {
  const found = hideSecrets(file);
  expect(found.file).toEqual(hidden);
  expect(new Set(JSON.stringify(hidden).match(/(?<=vars\.)\w+/g))).toEqual(
    new Set(found.secrets.map(({ name }) => name)),
  );
  expect(hideSecrets(hidden).file).toEqual(hidden);
});

test.each([
  {
    headers: {
      Authorization: "Bearer {{token}}",
      "Content-Type": "application/json",
      "cal-api-version": "2024-08-13",
      "X-Tool": "get_slots",
    },
  },
  {
    cal_api_key: "",
    max_tokens: 4000,
    termination_key: "#",
    credentialId: RANDOM,
    agent_id: `agent_${RANDOM}`,
  },
  { response_variables: { token: "data.token" } },
  { properties: { password: { type: "string", description: "The caller's password" } } },
  {
    prompt:
      "Never ask for a password: say no. Write to help@example.com, or see https://example.com/a?topic=keys.",
  },
  { code: "fetch(url, { headers: { Authorization: `Bearer ${dv.token}` } })" },
])("what is not an API key stays: %j", (file) => {
  expect(hideSecrets(file)).toMatchObject({ file, secrets: [] });
});

test("a name that the project already uses is not given to another API key", () => {
  expect(hideSecrets({ token: "abc" }, ["token"]).file).toEqual({ token: "{{vars.token_2}}" });
});
