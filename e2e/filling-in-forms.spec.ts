import { expect, test } from "@playwright/test";
import { canvas, linkLine, pointOnLink, settled } from "./driver/canvas.ts";
import {
  addTool,
  choose,
  form,
  openFromTab,
  openStep,
  part,
  pick,
  picker,
  storedProject,
  storedStep,
  textbox,
} from "./driver/forms.ts";
import { chooseFromProjectMenu, openProject, problems, projectFile, visit } from "./driver/shell.ts";
import { frontDesk } from "./fixtures/front-desk.ts";

test.beforeEach(async ({ page }) => {
  await visit(page);
  await openProject(page, frontDesk);
});

test("a phone number is tidied however it was pasted, by the project's country", async ({ page }) => {
  const number = textbox(form(page), "Phone number");
  async function expectTidied(typed, tidied) {
    await number.fill(typed);
    await expect(number).toHaveValue(typed);
    await number.blur();
    await expect(number).toHaveValue(tidied);
  }
  await openFromTab(page, "Destinations", "Billing");
  await expectTidied(" (415) 555-0133 ", "+14155550133");
  await expectTidied("\u202a+1 415\u2011555\u20110134\u202c", "+14155550134");
  await expectTidied("“٤١٥ ٥٥٥ ٠١٣٥”", "+14155550135");
  await expectTidied("415 555 0136 ext. 12", "+14155550136");
  expect((await storedProject(page)).destinations[0]).toMatchObject({
    live: "+14155550136",
    extension: "12",
  });

  await chooseFromProjectMenu(page, "Project settings");
  await pick(form(page), "Country", "united king");
  await pick(form(page), "Time zone", "london");
  await openFromTab(page, "Destinations", "Billing");
  await expectTidied("020 7946 0018", "+442079460018");
  expect((await storedProject(page)).settings).toMatchObject({ country: "GB", timezone: "Europe/London" });
});

test("a number may be typed in any script, and one out of range offers its fix", async ({ page }) => {
  await openStep(page, "Put through");
  await form(page).getByRole("button", { name: "More settings" }).click();
  const ring = textbox(form(page), "Ring for");
  await ring.fill("४५ s");
  await ring.blur();
  await expect(ring).toHaveValue("45");
  await ring.fill("a while");
  await expect(form(page)).toContainText("Until then it stays 45");
  await ring.fill("900");
  await form(page).getByRole("button", { name: "Set it to 300" }).click();
  await expect(ring).toHaveValue("300");
});

test("a typed sentence is stored at once, keeps its direction, and is one undo step", async ({ page }) => {
  const before = await projectFile(page);
  await openStep(page, "Reception");
  const greeting = textbox(form(page), "Greeting");
  await greeting.selectText();
  await page.keyboard.type("مرحبا <b>“بك”</b>");
  await expect(greeting).toHaveCSS("direction", "rtl");
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(greeting).toHaveValue("Hello.");
  expect(await projectFile(page)).toBe(before);
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  expect((await storedStep(page, "agent")).config.greeting.text).toBe("مرحبا <b>“بك”</b>");
});

test("an agentic transfer to a new destination is made without leaving its form", async ({ page }) => {
  await openStep(page, "Put through");
  await pick(form(page), "Destination", "Front office");
  await expect(textbox(form(page), "Phone number")).toBeFocused();
  await page.keyboard.type("415 555 0199");
  await choose(form(page), "Type", "Agentic warm");
  await textbox(form(page), "Say to the caller first").fill("One moment.");

  const { destinations, flows } = await storedProject(page);
  expect(destinations[1]).toMatchObject({ name: "Front office", live: "+14155550199" });
  expect(flows[0].steps[4].config.destination).toBe(destinations[1].id);
  expect(
    flows[0].steps
      .slice(6)
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(["agent", "bridge", "cancel"]);
});

test("a problem leads to its field, even inside a collapsed section", async ({ page }) => {
  const steps = frontDesk.flows[0].steps.map((step) =>
    step.id === "transfer" ? { ...step, config: { ...step.config, ringSeconds: 1 } } : step,
  );
  await openProject(page, { ...frontDesk, name: "Too quick", flows: [{ id: "main", steps }] });
  await openStep(page, "Put through");
  await expect(textbox(form(page), "Ring for")).toBeVisible();
  await form(page).getByRole("button", { name: "More settings" }).click();
  await expect(textbox(form(page), "Ring for")).toBeHidden();
  await expect(form(page)).toContainText("Ring for is 1 second. It must be at least 5 seconds.");
  await page.getByRole("button", { name: /^\d+ problems?/ }).click();
  await problems(page).filter({ hasText: "Ring for" }).getByRole("button").first().click();
  await expect(textbox(form(page), "Ring for")).toBeFocused();
});

test("a collapsed section opens when an error turns up inside it", async ({ page }) => {
  await openStep(page, "Put through");
  const more = form(page).getByRole("button", { name: "More settings" });
  const ring = textbox(form(page), "Ring for");
  await more.click();
  await ring.fill("1");
  await expect(ring).toHaveAccessibleDescription(/^second /);
  await form(page).getByRole("button", { name: "Set it to 5" }).click();
  await expect(form(page)).not.toContainText("must be at least 5");
  await more.click();
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(ring).toHaveValue("1");
});

test("a problem of a destination, a library item, a variable or the settings leads to its field", async ({
  page,
}) => {
  await openProject(page, {
    ...frontDesk,
    name: "Faulty parts",
    settings: { toolTimeoutSeconds: 601 },
    variables: [...frontDesk.variables, { name: "visits", type: "number", initial: "many" }],
    destinations: [{ ...frontDesk.destinations[0], extension: "abc" }],
    library: [{ id: "api", kind: "api-tool", name: "Orders", config: { timeoutSeconds: -1 } }],
  });
  async function expectLedTo(words, label) {
    await problems(page).filter({ hasText: words }).getByRole("button").first().click();
    await expect(textbox(form(page), label)).toBeFocused();
  }
  await page.getByRole("button", { name: /^\d+ problems?/ }).click();
  await expectLedTo("The tool timeout", "Tool timeout");
  await expectLedTo("Variable visits", "Starting value");
  await expectLedTo("Orders: Timeout", "Timeout");
  await expectLedTo("The extension", "Extension");
  const section = form(page).getByRole("button", { name: "Testing and extension" });
  await section.click();
  await expectLedTo("The extension", "Extension");

  await section.click();
  await page.getByRole("banner").getByRole("button", { name: "Export" }).click();
  await page.getByRole("list", { name: "What blocks the export" }).getByText("The extension").click();
  await expect(textbox(form(page), "Extension")).toBeFocused();
});

test("conditions are reordered with their links, and deleted with them", async ({ page }) => {
  await openStep(page, "Reception");
  await page.getByRole("button", { name: "Add condition in words" }).click();
  await expect(textbox(part(page, "Condition 2"), "When")).toBeFocused();
  await page.keyboard.type("They are done");
  await pick(part(page, "Condition 2"), "Goes to", "Goodbye");
  await page.getByRole("button", { name: "Move condition 2 up" }).click();
  await expect(picker(part(page, "Condition 1"), "Goes to")).toHaveValue("Goodbye");
  await page.getByRole("button", { name: "Delete condition 2" }).click();
  const { conditions, links } = await storedStep(page, "agent");
  expect(conditions.map(({ text }) => text)).toEqual(["They are done"]);
  expect(links).toEqual({ [conditions[0].id]: "end" });
});

test("a tool keeps its settings while it is off, and the model is shown it only while it is on", async ({
  page,
}) => {
  await openStep(page, "Reception");
  await addTool(page, "Transfer");
  const tool = part(page, "Tools").getByRole("group").first();
  await pick(tool, "Destinations", "Billing");
  await expect(tool).toContainText("Not offered");
  await pick(part(page, "Exits"), "To Billing goes to", "Put through");
  await textbox(tool, "When to use it").fill("Only for overdue bills");
  await expect(tool).toContainText(/adds \d+ characters/);
  await page.getByRole("button", { name: "What the model sees" }).click();
  await expect(form(page).locator("pre")).toContainText("The caller has had 0 tries");
  const offered = form(page).getByRole("button", { name: /^transfer_/ });
  await expect(offered).toBeVisible();
  await tool.getByRole("switch").first().click();
  await expect(offered).toBeHidden();
  expect((await storedStep(page, "agent")).tools).toMatchObject([
    { off: true, whenToUse: "Only for overdue bills", config: { destinations: ["billing"] } },
  ]);
});

test("an exit's picker adds a linked step, and Escape abandons a search", async ({ page }) => {
  await openStep(page, "Put through");
  const before = await projectFile(page);
  await picker(form(page), "Destination").fill("Nowhere");
  await page.keyboard.press("Escape");
  await picker(form(page), "Destination").blur();
  expect(await projectFile(page)).toBe(before);

  await pick(form(page), "Any failure goes to", "New step: Conversation");
  await expect(textbox(form(page), "Step name")).toBeFocused();
  await page.keyboard.type("Take a message");
  const { steps } = (await storedProject(page)).flows[0];
  expect(steps.at(-1)).toMatchObject({ kind: "conversation", name: "Take a message" });
  expect(Object.values(steps[4].links)).toEqual([steps.at(-1).id]);
});

test("a new variable takes the type of the field that names it", async ({ page }) => {
  await openStep(page, "Reception");
  await pick(form(page), "Otherwise goes to", "New step: Extract");
  await picker(form(page), "Variable").fill(" party size ");
  await choose(form(page), "Type", "Number");
  await pick(form(page), "Next goes to", "New step: Keypad");
  await pick(form(page), "Keep the digits in", "{{account}}");
  expect((await storedProject(page)).variables.slice(3)).toEqual([
    { name: "party_size", type: "number" },
    { name: "account", type: "text" },
  ]);
});

test("a library item is made from its picker, and deleting it empties that field", async ({ page }) => {
  await openStep(page, "Reception");
  await pick(form(page), "Otherwise goes to", "New step: Use a tool");
  await picker(form(page), "Tool").fill("Order status");
  await page.getByRole("option", { name: "New API tool “Order status”" }).click();
  await textbox(form(page), "URL").pressSequentially("https://example.com/{{vars.shop_key");
  await page.getByRole("option", { name: "New secret “shop_key”" }).click();
  const made = await storedProject(page);
  expect(made.library).toMatchObject([
    { name: "Order status", config: { url: "https://example.com/{{vars.shop_key}}" } },
  ]);
  expect(made.secrets).toEqual([{ name: "shop_key" }]);

  await openFromTab(page, "Library", "Order status");
  await page.getByRole("button", { name: "Delete Order status" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete", exact: true }).click();
  expect(await projectFile(page)).not.toContain(made.library[0].id);
});

test("an API key pasted into a credential never reaches the project", async ({ page }) => {
  await openProject(page, {
    ...frontDesk,
    name: "Keys",
    library: [{ id: "chat", kind: "whatsapp", name: "Confirmation" }],
  });
  await openFromTab(page, "Library", "Confirmation");
  await textbox(form(page), "Access token").fill("made_up_key_123");
  await expect(form(page)).toContainText("has not been saved");
  expect(await projectFile(page)).not.toContain("made_up_key_123");
  await page.getByRole("button", { name: "Name a secret instead" }).click();
  await expect(textbox(form(page), "Access token")).toHaveValue("{{vars.confirmation_key}}");
  expect((await storedProject(page)).secrets).toEqual([{ name: "confirmation_key" }]);
});

test("a selected link is pointed elsewhere from its panel, and several steps get the canvas's commands", async ({
  page,
}) => {
  await openStep(page, "Count it");
  await settled(page);
  const { x, y } = await pointOnLink(linkLine(page, "Count it", "Done", "Too many"));
  await page.mouse.click(x, y);
  await expect(form(page)).toContainText("when it leaves “Count it”");
  await pick(form(page), "Goes to", "Goodbye");
  expect((await storedStep(page, "count")).links).toEqual({ done: "end" });

  await canvas(page).click({ position: { x: 400, y: 90 } });
  await page.keyboard.press("ControlOrMeta+A");
  await form(page).getByRole("button", { name: "Align left edges" }).click();
  const { positions } = (await storedProject(page)).layout;
  expect(new Set(Object.values(positions).map((position) => position.x)).size).toBe(1);
});

test("a long prompt is edited in a larger window", async ({ page }) => {
  await openStep(page, "Reception");
  await textbox(form(page), "Prompt").fill("Be brief. ".repeat(40));
  await page.getByRole("button", { name: "Edit in a larger window" }).click();
  await textbox(page.getByRole("dialog"), "Prompt").fill("Be kind.");
  await page.getByRole("button", { name: "Done", exact: true }).click();
  await expect(textbox(form(page), "Prompt")).toHaveValue("Be kind.");
});

test("a new variable or destination is ready for its name", async ({ page }) => {
  for (const noun of ["variable", "destination"]) {
    await page.getByRole("tab", { name: noun }).click();
    await page.getByRole("button", { name: `Add a ${noun}` }).click();
    await expect(textbox(form(page), "Name")).toBeFocused();
  }
});
