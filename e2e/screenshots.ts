// Retakes the pictures in docs/images from the built editor, by following docs/first-flow.md.
import { writeFile } from "node:fs/promises";
import { chromium, type Page } from "@playwright/test";
import { startServer } from "../cli/server/server.ts";
import { settled } from "./driver/canvas.ts";
import * as guide from "./driver/dental-line.ts";
import { expectSaved, newBlankProject, visit } from "./driver/shell.ts";
import { playCall, respond } from "./driver/simulator.ts";
import { findChromium, QUIET_FLAGS } from "../scripts/chromium.mjs";

async function take(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await settled(page);
  await expectSaved(page);
  // Playwright's own screenshots cannot be WebP, which is a third of the size.
  const session = await page.context().newCDPSession(page);
  const format = name.endsWith(".png") ? "png" : "webp";
  const { data } = await session.send("Page.captureScreenshot", { format, quality: 85 });
  await writeFile(`docs/images/${name}`, data, "base64");
}

async function takeBriefing(page: Page): Promise<void> {
  await playCall(page);
  for (const answer of ["Has said", "Press 123456", "Answers"]) await respond(page, answer);
  await take(page, "editor.png");
}

async function takeGuide(page: Page): Promise<void> {
  const hands = guide.POINTER;
  await newBlankProject(page);
  await guide.greet(page, hands);
  await guide.takeAccountNumber(page, hands);
  await take(page, "first-flow-keypad.webp");
  await guide.transferWhileOpen(page, hands);
  await take(page, "first-flow-transfer.webp");
  await guide.takeMessage(page, hands);
  await guide.showProblems(page, hands);
  await guide.linkLooseExits(page, hands);
  await guide.playToBriefing(page, hands);
  await guide.acceptCall(page, hands);
  await take(page, "first-flow-call.webp");
}

const server = await startServer({ editor: process.argv[2] ?? "dist/editor", ports: [0] });
if (!server.ok) throw new Error(server.message);
const browser = await chromium.launch({ executablePath: await findChromium(), args: QUIET_FLAGS });
try {
  for (const [takePictures, width, height] of [
    [takeBriefing, 1440, 900],
    [takeGuide, 1280, 720],
  ] as const) {
    const page = await browser.newPage({
      viewport: { width, height },
      reducedMotion: "reduce",
      timezoneId: "America/New_York",
    });
    await visit(page, server.value.url);
    await takePictures(page);
  }
} finally {
  await browser.close();
  await server.value.close();
}
