import { describe, expect, test } from "vitest";
import { catalog } from "../index.ts";
import { problemsOf } from "../scripted-call.testing.ts";
import { callWithTools, contextWithTools, tool, toolNames, toolOutcome } from "../tool-call.testing.ts";
import { referenceUses } from "../../engine/edits/uses.ts";
import { updateContact } from "./rules.ts";

const ANA = {
  firstName: "Ana",
  lastName: "Ruiz",
  phones: ["+14155550101"],
  emails: ["ana@example.com"],
  tags: ["vip"],
};
const BEN = { firstName: "Ben", phones: ["+14155550102"], emails: ["ben@example.com"] };
const attributes = [{ name: "Pet", agentCanEdit: true }, { name: "Balance" }];
const library = (config = {}) => ({
  variables: [{ name: "email", input: true }],
  library: [
    {
      id: "list",
      kind: "contacts",
      name: "People",
      config: { contacts: [ANA, BEN], attributes, recognizeBy: "{{email}}", ...config },
    },
  ],
});
const tools = [tool("update-contact"), tool("lookup-contact", { identityCheck: "Ask for their birthday." })];
const play = (setup = {}, config = {}) =>
  callWithTools(tools, { callerNumber: "+14155550101", ...setup }, library(config));
const lookUp = (call, args = { phone: "+14155550102" }) => call.useTool("lookup_contact", args);
const record = (call) => lookUp(call, { email: "ana@example.com" }).result;
const BOTH = ["update_contact", "lookup_contact"];

describe("recognizing", () => {
  test("the agent is told of the caller's contact, with or without tools, in the form that a lookup gives", () =>
    expect(callWithTools([], { callerNumber: "+14155550101" }, library()).view.system).toContain(
      record(play()),
    ));
  test("update needs a contact; lookup needs only recognition", () => {
    expect(toolNames(play())).toEqual(BOTH);
    expect(toolNames(play({ callerNumber: "+14155550199" }))).toEqual(["lookup_contact"]);
    expect(toolNames(play({}, { recognize: false }))).toEqual([]);
  });
  test("a chat is recognized by a call input, and can update but not look up", () =>
    expect(
      toolNames(play({ channel: "chat", callerNumber: undefined, variables: { email: "ANA@example.com" } })),
    ).toEqual(["update_contact", "set_thinking_hint"]));
  test("Quick preview recognizes nobody, and offers neither tool", () => {
    expect(toolNames(play({ mode: "preview" }))).toEqual([]);
    expect(play({ mode: "preview" }).view.system).not.toContain("Ana");
  });
  test("a live call never reads sample data", () => {
    expect(play({ mode: "live" }).view.system).not.toContain("Ana");
    const call = play({
      mode: "live",
      facts: { "recognize-callers": { id: "c7", firstName: "Cy" } },
    }).useTool("update_contact", { note: "Hi" });
    expect(call.request).toMatchObject({
      service: "contacts.update",
      payload: { list: "list", contact: "c7" },
    });
  });
  test("a caller who is taken as known shows every tool, even with no sample contacts", () =>
    expect(toolNames(play({ callerNumber: undefined, knownCaller: true }, { contacts: [] }))).toEqual(BOTH));
});

describe("updating", () => {
  test("names replace, and notes and tags add", () => {
    const call = play()
      .useTool("update_contact", { first_name: "Anna", note: "One\nline", tags: ["VIP", "new"] })
      .useTool("update_contact", { note: "Two" });
    expect(record(call)).toMatch(/^Name: Anna Ruiz\n.*Tags: vip, new\nNotes: One line\nTwo$/s);
  });
  test("only agent-editable attributes change, and never a phone or an email", () => {
    const call = play().useTool("update_contact", {
      attributes: { Pet: "cat", Balance: "0" },
      phone: "+14155550199",
      email: "x@example.com",
    });
    expect(call.result).toContain("You may not edit: Balance");
    expect(record(call)).toBe(
      "Name: Ana Ruiz\nPhone: +14155550101\nEmail: ana@example.com\nTags: vip\nPet: cat",
    );
  });
  test("with no editable attribute it is still offered for the rest", () =>
    expect(Object.keys(play({}, { attributes: [] }).view.tools[0].parameters.properties)).toEqual([
      "first_name",
      "last_name",
      "note",
      "tags",
    ]));
  const line = (by, letter, length) => ({ by, text: letter.repeat(length) });
  const add = (notes, note) =>
    updateContact(
      { ...ANA, id: "1", attributes: [], notes },
      { firstName: "", lastName: "", tags: [], attributes: [], note },
    );
  test("notes hold exactly 4,000 characters", () =>
    expect([99, 100].map((length) => add([line("person", "p", 3900)], "😀".repeat(length)).outcome)).toEqual([
      "saved",
      "notes_full",
    ]));
  test("the oldest agent lines make room, and a person's never do", () => {
    const { data } = add(
      [line("person", "p", 1000), line("agent", "a", 1400), line("agent", "b", 1400)],
      "c".repeat(500),
    );
    expect(data.notes.map(({ text }) => text[0])).toEqual(["p", "b", "c"]);
  });
  test("with no room the agent is told, no line is dropped, and the rest is saved", () => {
    const notes = [line("agent", "a", 5), line("person", "p", 3990)];
    const call = play({}, { contacts: [{ ...ANA, notes }] }).useTool("update_contact", {
      note: "Far too long for the room",
      last_name: "Diaz",
    });
    expect(call.result).toContain("The note was not saved");
    expect(record(call)).toMatch(/Ana Diaz.*Notes: aaaaa\np+$/s);
  });
  test("a failure is an ordinary sentence", () => {
    const call = play().say();
    call.settles = false;
    expect(call.useTool("update_contact", { note: "Hi" }).outcome("failed")).toMatchObject({
      result: "The contact could not be saved.",
      endings: [],
    });
  });
});

describe("looking up", () => {
  test("by a number as people say it, or by email, or nobody matches", () => {
    const found = [
      { phone: "(415) 555-0102" },
      { email: "Ben@Example.com" },
      { email: "no@example.com" },
    ].map((args) => lookUp(play(), args).result.split("\n")[0]);
    expect(found).toEqual(["Name: Ben", "Name: Ben", "No contact matches."]);
  });
  test("the call stays on its own contact", () => {
    const call = lookUp(play()).useTool("update_contact", { note: "Mine" });
    expect([lookUp(call).result.includes("Mine"), record(call).includes("Mine")]).toEqual([false, true]);
  });
  test("the fourth is refused, until a hand-off", () => {
    const call = lookUp(lookUp(lookUp(play())));
    expect([toolOutcome(call), toolOutcome(lookUp(call)), toolOutcome(lookUp(call.choose("pass")))]).toEqual([
      "found",
      "refused",
      "found",
    ]);
  });
  test("with no identity check, the agent is still told to share nothing unchecked", () => {
    expect(catalog.kinds.get("lookup-contact").tool.prompt({ identityCheck: "" })).toContain("Share nothing");
  });

  test("the identity check joins the prompt, and having none is a warning", () => {
    expect(play().view.system).toContain("Ask for their birthday.");
    expect(problemsOf(contextWithTools([tool("lookup-contact")], library()))).toContain(
      "no-identity-check@desk",
    );
  });
});

test("missing contacts, overlong notes and a number on two contacts are problems", () => {
  expect(problemsOf(contextWithTools(tools, library()))).toEqual([]);
  expect(problemsOf(contextWithTools(tools))).toContain("no-contacts@desk");
  expect(
    problemsOf(
      contextWithTools(
        tools,
        library({ contacts: [{ ...ANA, notes: [{ text: "a".repeat(4001) }] }, { phones: ANA.phones }] }),
      ),
    ),
  ).toEqual(["too-long", "repeated"]);
});

test("the library shows the contacts as used by every agent, though none picks them", () => {
  const uses = referenceUses(contextWithTools([], library()), "library");
  expect(uses.get("list").map(({ name }) => name)).toEqual(["desk", "second"]);
});
