import { expect } from "@playwright/test";
import { loopback } from "../runtime/http/loopback.testing.ts";
import { shopServer } from "../runtime/connectors/mcp-server.testing.ts";
import { seriousViolations } from "./driver/accessibility.ts";
import { addTool, choose, form, openFromTab, openStep, part, pick, textbox } from "./driver/forms.ts";
import { addToLibrary, ORDER_STATUS, test } from "./driver/library.ts";
import { openProject, visit } from "./driver/shell.ts";

const API_KEY = "made-up-key-48151623";
const button = (within, name) => within.getByRole("button", { name, exact: true });
const stored = (file, name) => JSON.parse(file.read()).library.find((item) => item.name === name)?.config;

async function expectAccessible(page) {
  expect(await seriousViolations(page)).toEqual([]);
}

test("a curl command becomes a tested tool, whose API key is in no file, and only then can be switched on", async ({
  page,
  serve,
  mock,
}) => {
  const api = await mock(
    loopback(({ headers }) => ({ order: { status: "shipped", items: 2 }, seen: headers.authorization })),
  );
  const file = await serve(ORDER_STATUS);
  await visit(page, file.url);
  await addToLibrary(page, "API tool", "Orders");
  await button(form(page), "Paste curl").click();
  const dialog = page.getByRole("dialog");
  await dialog
    .getByLabel("Command")
    .fill(`curl '${api.url}/orders/{{id}}' \\\n  -H 'Authorization: Bearer ${API_KEY}'`);
  await button(dialog, "Fill in the form").click();
  await expect(textbox(form(page), "Token or key")).toHaveValue("{{vars.orders_key}}");

  await openStep(page, "Support");
  await addTool(page, "Orders");
  const offer = page.getByRole("switch", { name: "Offer Orders" });
  await expect(offer).toBeDisabled();
  await expect(offer).not.toBeChecked();
  await openFromTab(page, "Library", "Orders");
  await button(form(page), "Test").click();
  await button(dialog, "Send").click();
  await expect(dialog.getByRole("alert")).toContainText("it needs id");
  await dialog.getByLabel("id", { exact: true }).fill("A/1");
  await button(dialog, "Send").click();
  await expect(dialog.getByRole("region", { name: "Response" })).toContainText("Bearer [secret]");
  expect(api.received).toMatchObject([
    { url: "/orders/A%2F1", headers: { authorization: `Bearer ${API_KEY}` } },
  ]);
  await button(dialog, "order.items").click();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect
    .poll(() => stored(file, "Orders"))
    .toMatchObject({
      sample: expect.stringContaining("shipped"),
      responseFields: [{ variable: "order_items", type: "number" }],
    });
  expect(file.read()).not.toContain(API_KEY);

  await openStep(page, "Support");
  await offer.click();
  await expect(offer).toBeChecked();
  await openFromTab(page, "Library", "Orders");
  await choose(form(page), "Method", "POST");
  await expect(form(page)).toContainText("Changed since Test");
});

test("an API key pasted into a header is held back until it is a secret, and an MCP server's tools are then discovered", async ({
  page,
  serve,
  mock,
}) => {
  const server = await mock(shopServer(API_KEY));
  const file = await serve(ORDER_STATUS);
  await visit(page, file.url);
  await addToLibrary(page, "MCP server", "Shop");
  await textbox(form(page), "URL").fill(server.url);
  await button(form(page), "Add header").click();
  await textbox(part(page, "Header 1"), "Name").fill("Authorization");
  await textbox(part(page, "Header 1"), "Value").fill(`Bearer ${API_KEY}`);
  await expect(form(page).getByRole("alert")).toContainText("has not been saved");
  await expect.poll(() => stored(file, "Shop")?.headers).toEqual([{ name: "Authorization" }]);
  await button(form(page), "Move it into a secret").click();
  await expect(textbox(part(page, "Header 1"), "Value")).toHaveValue(/^Bearer \{\{vars\.shop_key_2\}\}$/);
  await button(form(page), "Discover tools").click();
  await expect(part(page, "web_search")).toContainText("a built-in tool has its name");
  await button(form(page), "Run stock.check").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("sku").fill("A1");
  await button(dialog, "Send").click();
  await button(dialog, "Keep as the sample").click();
  await expect.poll(() => stored(file, "Shop").tools?.[0].sample).toContain('"left": 4');
  expect(file.read()).not.toContain(API_KEY);

  await openStep(page, "Look it up");
  await pick(form(page), "Tool", "Shop");
  await choose(form(page), "Which of its tools", "stock.check");
  await expect.poll(() => file.read()).toContain('"tool": "stock.check"');
});

test("a secret is entered once, and goes to another host only after that is approved", async ({
  page,
  serve,
  mock,
}) => {
  const other = await mock(loopback(() => ({ ok: true })));
  await visit(page, (await serve(ORDER_STATUS)).url);
  await page.getByRole("tab", { name: "Library" }).click();
  await page.getByRole("button", { name: "Secrets 2 to enter or approve" }).click();
  const secret = page.getByRole("group", { name: "Secret shop_key" });
  await secret.getByLabel("Value of shop_key").fill(API_KEY);
  await button(secret, "Save").click();
  await expect(secret.getByRole("list", { name: "Approved hosts" })).toHaveText("shop.example.com");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await openFromTab(page, "Library", "Start a return");
  await textbox(form(page), "URL").fill(other.url);
  await button(form(page), "Test").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("reason").fill("Too small");
  await button(dialog, "Send").click();
  await expect(dialog.getByRole("alert")).toContainText("not approved");
  expect(other.received).toEqual([]);
  await button(dialog, `Approve ${other.url}`).click();
  await expect(secret).toBeHidden();
  await button(dialog, "Send").click();
  await expect(dialog.getByRole("status")).toContainText("It passed");
});

test("a Python function runs from the Library", async ({ page, serve }) => {
  await visit(page, (await serve(ORDER_STATUS)).url);
  await openFromTab(page, "Library", "Find order");
  await button(form(page), "Run").click();
  await page.getByRole("dialog").getByLabel("number").fill("no. 10 57");
  await button(page.getByRole("dialog"), "Run").click();
  await expect(page.getByRole("region", { name: "Response" })).toContainText("next Monday");
});

test("with no local server, documents are read and searched, and Test says what it needs", async ({
  page,
  context,
}) => {
  const printed = await context.newPage();
  await printed.setContent("<p>Tents carry a warranty of seven years.</p>");
  const pdf = await printed.pdf();
  await printed.close();
  await visit(page);
  await openProject(page, JSON.parse(ORDER_STATUS));
  await openFromTab(page, "Library", "Shop policies");
  const upload = (name, content) => ({
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(content),
  });
  await page
    .getByLabel("Documents to add")
    .setInputFiles([
      upload("warranty.pdf", pdf),
      upload("broken.pdf", "no"),
      upload("long.txt", "x".repeat(2e6)),
      upload("a.docx", "PK"),
    ]);
  await expect(form(page).getByRole("alert")).toHaveText([
    /cannot be read as a PDF/,
    /at most 200 documents and 2 million/,
    /Only text, Markdown and PDF/,
  ]);
  await textbox(form(page), "Try a question").fill("How long is the warranty on a tent?");
  await button(form(page), "Search").click();
  await expect(
    page.getByRole("list", { name: "Passages found" }).getByRole("listitem").first(),
  ).toContainText("seven years");

  await openFromTab(page, "Library", "Start a return");
  await button(form(page), "Test").click();
  await expect(page.getByRole("dialog")).toContainText("needs Callboard's local server");
});
