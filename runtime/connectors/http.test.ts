import { describe, expect, test } from "vitest";
import { untestedTools } from "../held-back.ts";
import { fixedSecrets } from "../secrets/vault.ts";
import { answerLive, callWith, serve } from "../library.testing.ts";
import { sendJson } from "../http/loopback.testing.ts";

const KEY = "s3cret/+key=0123456789";
const keyFor = (...hosts) => ({ secrets: fixedSecrets({ key: { value: KEY, hosts } }) });
const use = (config, given = {}, options = {}, setup = {}, more = {}) =>
  answerLive(callWith("api-tool", config, setup, more).useTool("tool", given), options);
const id = [{ name: "id" }];

describe("values", () => {
  test("stay one value in the path, the query, a header and the body, and are never expanded", async () => {
    const api = await serve(() => ({}));
    const value = '../x?a=1&b="}\r\nX-Extra: {{vars.key}} é';
    const config = {
      method: "POST",
      url: `${api.url}/o/{{id}}?q={{id}}`,
      headers: [{ name: "X-Id", value: "{{id}}" }],
      body: '{"in": "<{{id}}>", "bare": {{id}}, "who": "{{name}}"}',
      arguments: id,
    };
    await use(config, { id: value }, keyFor(api.url), { variables: { name: "{{vars.key}}" } });
    const [{ url, headers, body }] = api.received;
    expect(url).toBe(`/o/${encodeURIComponent(value)}?q=${encodeURIComponent(value)}`);
    expect(headers["x-id"]).toBe('../x?a=1&b="}%0D%0AX-Extra: {{vars.key}} %C3%A9');
    expect(headers["x-extra"]).toBeUndefined();
    expect(JSON.parse(body)).toEqual({ in: `<${value}>`, bare: value, who: "{{vars.key}}" });
  });

  test.each(["..", ".", ""])("%j is refused as a part of the path", async (value) => {
    const api = await serve(() => ({}));
    expect((await use({ url: `${api.url}/o/{{id}}`, arguments: id }, { id: value })).error).toContain(
      "no usable value",
    );
    expect(api.received).toEqual([]);
  });

  test("cannot be a part of the host", async () => {
    const api = await serve(() => ({}));
    expect((await use({ url: `${api.url}{{id}}`, arguments: id }, { id: "/x" })).error).toContain(
      "written out",
    );
  });

  test("that have no place go in the query of a GET, and the body of a POST", async () => {
    const api = await serve(() => ({}));
    const config = {
      url: `${api.url}/{{id}}`,
      arguments: [...id, { name: "n", type: "number" }, { name: "from", value: "{{caller_number}}" }],
    };
    for (const more of [{}, { method: "POST" }, { method: "POST", wrapIn: "args" }])
      await use(
        { ...config, ...more },
        { id: "a", n: 2, from: "made up" },
        {},
        { callerNumber: "+14155550132" },
      );
    expect(api.received.map(({ url, body }) => url + body)).toEqual([
      "/a?n=2&from=%2B14155550132",
      '/a{"n":2,"from":"+14155550132"}',
      '/a{"args":{"id":"a","n":2,"from":"+14155550132"}}',
    ]);
  });

  test("a long id in a response keeps its digits", async () => {
    const api = await serve((_request, response) => response.end('{"id": 12345678901234567890, "n": 1.5}'));
    expect((await use({ url: api.url })).data).toEqual({ id: "12345678901234567890", n: 1.5 });
  });
});

describe("secrets", () => {
  test.each([
    [{ auth: "bearer", token: "{{vars.key}}" }, "authorization", `Bearer ${KEY}`],
    [{ auth: "api-key", keyHeader: "X-Key", token: "{{vars.key}}" }, "x-key", KEY],
    [
      { auth: "basic", username: "me", password: "{{vars.key}}" },
      "authorization",
      `Basic ${btoa(`me:${KEY}`)}`,
    ],
  ])("%j is sent, and its echo is hidden", async (auth, header, value) => {
    const api = await serve(({ headers }) => ({ echo: headers[header] }));
    const call = callWith("api-tool", { url: api.url, ...auth }).useTool("tool");
    expect(JSON.stringify(call.state)).not.toContain(KEY);
    await answerLive(call, keyFor(api.url));
    expect(api.received[0].headers[header]).toBe(value);
    expect(call.result).toMatch(/^\{"echo":"(\w+ )?\[secret\]"\}$/);
  });

  test("are hidden in every encoding, in errors too, and before an error is cut", async () => {
    const forms = [
      encodeURIComponent(KEY),
      btoa(KEY),
      btoa(`a${KEY}zz`),
      btoa(`ab${KEY}z`),
      Buffer.from(KEY).toString("hex"),
      KEY.replace("/", "\\/"),
    ];
    const api = await serve((_request, response) =>
      response.writeHead(500).end(`${forms.join(" ")} ${`${KEY} `.repeat(99)}`),
    );
    const { error } = await use({ url: api.url }, {}, keyFor(api.url));
    expect(error).toMatch(
      /It said: \[secret\] \[secret\] \w{2}\[secret\]\S* \w{3}\[secret\]\S* \[secret\] \[secret\]/,
    );
    expect(error).not.toContain("s3c");
  });

  test("go to no host that their owner has not approved", async () => {
    const api = await serve(() => ({}));
    const answer = await use(
      { url: api.url, auth: "bearer", token: "{{vars.key}}" },
      {},
      keyFor("api.example.com"),
    );
    expect(answer).toMatchObject({
      outcome: "refused",
      error: expect.stringContaining(`not approved for ${api.url}`),
    });
    expect(api.received).toEqual([]);
  });

  test("never follow a redirect to another origin", async () => {
    const other = await serve(() => ({ moved: true }));
    const api = await serve(({ url }, response) => {
      const [status, location] = {
        "/see": [302, other.url],
        "/again": [307, other.url],
        "/echo": [302, `${other.url}?k=${encodeURIComponent(KEY)}`],
      }[url];
      response.writeHead(status, { location }).end();
    });
    const post = (path) =>
      use(
        {
          method: "POST",
          url: api.url + path,
          headers: [{ name: "X-Key", value: "{{vars.key}}" }],
          body: '"{{vars.key}}"',
        },
        {},
        keyFor(api.url),
      );
    expect((await post("/see")).data).toEqual({ moved: true });
    expect((await post("/again")).error).toContain("redirected");
    expect((await post("/echo")).error).toContain("redirected");
    expect(other.received).toHaveLength(1);
    expect(JSON.stringify(other.received)).not.toContain("s3cret");
  });
});

describe("OAuth", () => {
  async function provider(expires_in) {
    let issued = 0;
    const auth = await serve(({ headers }, response) =>
      headers.authorization
        ? sendJson(response, { error: "invalid_client" }, 401)
        : { access_token: `access-${++issued}`, refresh_token: `refresh-${issued}`, expires_in },
    );
    const revoked = new Set();
    const api = await serve(({ headers }, response) =>
      revoked.has(headers.authorization) ? sendJson(response, {}, 401) : { as: headers.authorization },
    );
    const stored = new Map([["refresh", { value: "refresh-0", hosts: [auth.url, api.url] }]]);
    const secrets = {
      all: () => new Map(stored),
      renew: (name, value) => stored.set(name, { ...stored.get(name), value }),
    };
    const config = {
      method: "POST",
      url: api.url,
      auth: "oauth",
      tokenUrl: auth.url,
      clientId: "me",
      clientSecret: "shh!",
      refreshToken: "{{vars.refresh}}",
    };
    const grants = () =>
      auth.received
        .filter(({ headers }) => !headers.authorization)
        .map(({ body }) => new URLSearchParams(body).get("refresh_token"));
    return { api, revoked, stored, grants, config, secrets, send: () => use(config, {}, { secrets }) };
  }

  test("calls share one token until it is refused, and a new refresh token is kept", async () => {
    const { send, grants, revoked, api, stored } = await provider(3600);
    const [first] = await Promise.all([send(), send()]);
    await send();
    expect(first.data).toEqual({ as: "Bearer [secret]" });
    expect(grants()).toEqual(["refresh-0"]);
    revoked.add("Bearer access-1");
    expect((await send()).outcome).toBe("done");
    expect(api.received.at(-1).headers.authorization).toBe("Bearer access-2");
    expect(stored.get("refresh").value).toBe("refresh-2");
  });

  test("a token is refreshed before it expires", async () => {
    const { send, grants } = await provider(10);
    await send();
    await send();
    expect(grants()).toEqual(["refresh-0", "refresh-1"]);
  });

  test("a token is not sent to an API that its secrets are not approved for", async () => {
    const { send, config, secrets } = await provider(3600);
    const other = await serve(() => ({}));
    await send();
    expect((await use({ ...config, url: other.url }, {}, { secrets })).outcome).toBe("refused");
    expect(other.received).toEqual([]);
  });
});

describe("faults", () => {
  test.each([
    ["refused", "refused the key", (response) => sendJson(response, {}, 401)],
    ["rate-limited", "too many requests", (response) => sendJson(response, {}, 429, { "Retry-After": "60" })],
    [
      "unreadable",
      "broken JSON",
      (response) => response.writeHead(200, { "Content-Type": "application/json" }).end("{"),
    ],
    ["unreadable", "larger than the limit", (response) => response.end("x".repeat(2e6))],
    ["error", "could not be reached", (response) => void response.destroy()],
    ["timeout", "no answer within", () => undefined],
  ])("%s: %s", async (outcome, words, reply) => {
    const api = await serve((_request, response) => reply(response));
    const call = callWith(
      "api-tool",
      { url: api.url },
      {},
      { settings: { toolTimeoutSeconds: outcome === "timeout" ? 0.3 : 15 } },
    ).useTool("tool");
    expect((await answerLive(call)).outcome).toBe(outcome);
    expect(call.result).toContain(words);
  });

  test.each([
    [{ method: "GET" }, 2],
    [{ method: "POST" }, 1],
    [{ method: "POST", effect: "reads" }, 2],
    [{ method: "GET", effect: "changes" }, 1],
  ])("%j is sent %i times to a server that is unavailable", async (config, times) => {
    const api = await serve((_request, response) => sendJson(response, {}, 503));
    await use({ url: api.url, ...config });
    expect(api.received).toHaveLength(times);
  });
});

test("nothing is sent with the connector off, from a test call, for a simulated change, or for an untested tool", async () => {
  const api = await serve(() => ({}));
  const { url } = api;
  expect(await use({ url }, {}, { connectors: {} })).toBeUndefined();
  expect(await use({ url }, {}, {}, { mode: "test" })).toBeUndefined();
  expect(await use({ url, method: "POST" }, {}, {}, { mode: "simulation" })).toBeUndefined();
  expect(await use({ url, tested: "" }, {}, {}, { mode: "simulation" })).toBeUndefined();
  expect((await use({ url, tested: "" })).error).toContain("has not passed Test");
  expect(untestedTools(callWith("api-tool", { url, tested: "" }).program.plan.ctx)).toHaveLength(1);
  expect(api.received).toEqual([]);
});
