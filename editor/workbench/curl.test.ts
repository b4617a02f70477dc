import { expect, test } from "vitest";
import { readCurl } from "./curl.ts";

test.each([
  ["curl api.example.com/a | jq", { method: "GET", url: "https://api.example.com/a", auth: "none" }],
  [
    `$ curl -sSXPUT 'https://x.example/a?b=1&c=2' \\\r\n -H "X-A: b: c" -d '{"a": "it'\\''s $5"}'`,
    {
      method: "PUT",
      url: "https://x.example/a?b=1&c=2",
      headers: [{ name: "X-A", value: "b: c" }],
      body: `{"a": "it's $5"}`,
    },
  ],
  [
    `curl --url https://x.example --data-raw $'{"a":\\n"\\u00e9"}' --compressed`,
    { method: "POST", body: '{"a":\n"é"}' },
  ],
  [
    'curl https://x.example -H "Authorization: Bearer $API_KEY" --json "{\\"a\\": 1}"',
    { auth: "bearer", token: "{{vars.API_KEY}}", headers: [], body: '{"a": 1}' },
  ],
  [
    "curl -u me:a:b -m 5 https://x.example",
    { auth: "basic", username: "me", password: "a:b", url: "https://x.example" },
  ],
  [
    "curl -G https://x.example -d a=1%202 --data-urlencode 'q=b c'",
    {
      method: "GET",
      body: "",
      query: [
        { name: "a", value: "1 2" },
        { name: "q", value: "b c" },
      ],
    },
  ],
  ["curl “https://x.example” -H ‘A: b’", { url: "https://x.example", headers: [{ name: "A", value: "b" }] }],
])("%s fills the form", (command, settings) => {
  expect(readCurl(command).value).toMatchObject(settings);
});

test.each([
  ["wget https://x.example", "must begin with curl"],
  ["curl 'https://x.example", "not closed"],
  ["curl -v", "no URL"],
  ["curl https://x.example -d @body.json", "a file"],
  ["curl https://x.example -d a=1", "not JSON"],
  ["curl -X HEAD https://x.example", "cannot use HEAD"],
])("%s is refused with its cause", (command, cause) => {
  expect(readCurl(command).message).toContain(cause);
});
