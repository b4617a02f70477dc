import { expect } from "@playwright/test";
import { loopback, sendJson } from "../runtime/http/loopback.testing.ts";
import { modelEndpoint } from "../runtime/model/endpoint.testing.ts";
import { shopTurn } from "../runtime/model/shop-model.testing.ts";
import { openLiveSettings, ORDER_STATUS, test } from "./driver/library.ts";
import { openProject, visit } from "./driver/shell.ts";
import {
  asking,
  entry,
  openRecording,
  playCall,
  recordingFile,
  respond,
  say,
  stepBack,
  transcript,
} from "./driver/simulator.ts";

const PACKED = "Order 1057 is being packed, and should arrive next Monday.";

async function goLive(page, url, switches, more = async (_dialog) => {}) {
  const dialog = await openLiveSettings(page);
  await dialog.getByLabel("Address").fill(url);
  await dialog.getByLabel("Model", { exact: true }).fill("scripted");
  for (const name of switches) await dialog.getByRole("switch", { name }).click();
  await more(dialog);
  await dialog.getByRole("button", { name: "Apply" }).click();
  await expect(dialog).toBeHidden();
}

test("a model streams, chooses and uses real tools, and the call then rewinds and replays with no model", async ({
  page,
  serve,
  mock,
}) => {
  // The stream stalls in mid-sentence until the test has seen its first words.
  let resume;
  const resumed = new Promise((resolve) => (resume = resolve));
  const model = await mock(modelEndpoint(shopTurn, { afterWord: (word) => word === "look " && resumed }));
  const file = await serve(ORDER_STATUS);
  await visit(page, file.url);
  await playCall(page);
  await goLive(page, model.url, ["A real model", "Python functions", "Skills"], (dialog) =>
    dialog.getByLabel("API key").fill("model-key-1"),
  );
  await say(page, "Where is my order?");
  await expect(transcript(page).locator(".streamed-line")).toContainText("Of course,");
  resume();
  await expect(entry(page, "What is the order number?")).toContainText("Real model");
  await say(page, "It is 1057.");
  await expect(transcript(page)).toContainText(PACKED);
  await respond(page, "Caller hangs up");
  await expect(page.getByRole("region", { name: "After the call" })).toContainText(
    "The caller asked about an order.",
  );
  expect(model.received[0].headers.authorization).toBe("Bearer model-key-1");
  const recording = await recordingFile(page);
  expect(recording + file.read() + (await page.evaluate(() => JSON.stringify(localStorage)))).not.toContain(
    "model-key-1",
  );

  const asked = model.received.length;
  await stepBack(page);
  await stepBack(page);
  await expect(transcript(page)).not.toContainText(PACKED);
  await page.reload();
  await playCall(page);
  await expect(page.getByRole("button", { name: "Live mode: off" })).toBeVisible();
  await openRecording(page, recording);
  await expect(transcript(page)).toContainText(PACKED);
  expect(model.received).toHaveLength(asked);
});

test("a model plays the caller, and a message with no test number is left to the reviewer", async ({
  page,
  serve,
  mock,
}) => {
  const model = await mock(
    modelEndpoint((request) =>
      request.tools?.some((tool) => tool.function.name === "send_tracking")
        ? { tool: "send_tracking", arguments: {} }
        : shopTurn(request),
    ),
  );
  await visit(page, (await serve(ORDER_STATUS)).url);
  await playCall(page);
  await goLive(page, model.url, ["WhatsApp"], async (dialog) => {
    await dialog.getByRole("button", { name: "Let the model play the caller" }).click();
    await dialog.getByRole("switch", { name: "The model plays the caller" }).click();
    await dialog.getByLabel("Persona").fill("Waiting for a tent");
  });
  await expect(transcript(page)).toContainText("It is 1057.");
  await respond(page, "It answers");
  await expect(asking(page)).toContainText("a simulated call does not send it");
});

test("a refused API key is a plain error in the settings and in the call", async ({ page, serve, mock }) => {
  const model = await mock(
    loopback((_request, response) => sendJson(response, { error: { message: "Wrong key" } }, 401)),
  );
  await visit(page, (await serve(ORDER_STATUS)).url);
  await playCall(page);
  await goLive(page, model.url, ["A real model"], async (dialog) => {
    await dialog.getByRole("button", { name: "Check the model" }).click();
    await expect(dialog.getByRole("alert")).toContainText("refused the key");
  });
  await say(page, "Hello");
  await expect(transcript(page)).toContainText("The agent could not speak: The model refused the key");
});

test("the static editor says that live mode needs the local server", async ({ page }) => {
  await visit(page);
  await openProject(page, JSON.parse(ORDER_STATUS));
  await playCall(page);
  await expect(await openLiveSettings(page)).toContainText("needs Callboard's local server");
});
