// Records docs/playground.gif from the built page. It needs Chromium and FFmpeg.

import { chromium } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";

import { executablePath } from "./browser.mjs";

const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1240, height: 720 } });
await page.goto(new URL("../dist/index.html", import.meta.url).href);
await page.locator(".node.active").waitFor();

const folder = mkdtempSync(`${tmpdir()}/stance-`);
const frames = [];
const screen = await page.context().newCDPSession(page);
screen.on("Page.screencastFrame", ({ data, metadata, sessionId }) => {
  writeFileSync(`${folder}/${frames.length}.png`, data, "base64");
  frames.push(metadata.timestamp);
  screen.send("Page.screencastFrameAck", { sessionId }).catch(() => {});
});
await screen.send("Page.startScreencast", { format: "png", everyNthFrame: 3 });

const press = async (role, name, pause) => {
  await page.getByRole(role, { name, exact: true }).click();
  await page.waitForTimeout(pause);
};
await page.waitForTimeout(600);
await press("button", "Play", 1200);
await press("switch", "SeesHero", 900);
await page.getByLabel("Distance").fill("1");
await page.keyboard.press("Enter");
await page.waitForTimeout(1500);
await page.locator(".cm-line", { hasText: "Health <= 0" }).click();
await page.keyboard.press("End");
await page.keyboard.type("\nHit -> Look", { delay: 90 });
await page.keyboard.press("Escape");
await page.waitForTimeout(900);
await press("switch", "SeesHero", 200);
await press("button", "Hit", 1800);
await press("button", "Pause", 400);
const { x, y, width } = await page.locator("canvas").boundingBox();
await page.mouse.move(x + width * 0.85, y + 28);
await page.mouse.down();
for (let part = 0.85; part > 0.3; part -= 0.012) {
  await page.mouse.move(x + width * part, y + 28);
  await page.waitForTimeout(35);
}
await page.mouse.up();
await browser.close();

const lengths = frames.map((time, i) => `file ${i}.png\nduration ${(frames[i + 1] ?? time + 2) - time}\n`);
writeFileSync(`${folder}/list.txt`, `${lengths.join("")}file ${frames.length - 1}.png\n`);
const filter = "fps=10,split[a][b];[a]palettegen=max_colors=96[p];[b][p]paletteuse=dither=none";
const gif = fileURLToPath(new URL("../../../docs/playground.gif", import.meta.url));
execFileSync("ffmpeg", ["-v", "error", "-y", "-f", "concat", "-i", `${folder}/list.txt`, "-vf", filter, gif]);
