// Reads the built site in Chromium, with nothing else in reach.

import { execSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { preview } from "vite";

const { chromium, expect } = createRequire(new URL("../../playground/", import.meta.url))("@playwright/test");
const server = await preview({ base: process.env.SITE_BASE, preview: { host: "127.0.0.1", port: 0 } });
const [address] = server.resolvedUrls.local;
const browser = await chromium.launch({ executablePath: execSync("command -v chromium").toString().trim() });
const page = await browser.newPage();
const faults = [];
await page.context().route(
  (url) => url.hostname !== "127.0.0.1",
  (route) => (faults.push(route.request().url()), route.abort()),
);
page.on("pageerror", (error) => faults.push(error.message));
const check = expect.configure({ timeout: 20_000 });

const links = [];
const pages = readdirSync("../../docs").filter((name) => name.endsWith(".md") && name !== "README.md");
for (const [source, built] of [
  ["README.md", ""],
  ...pages.map((name) => [`docs/${name}`, `docs/${name.replace(".md", ".html")}`]),
]) {
  const count = (fence) => readFileSync(`../../${source}`, "utf8").split(`\`\`\`${fence}\n`).length - 1;
  await page.goto(address + built);
  await check(page.locator(".diagram svg .nodes"), source).toHaveCount(count("mermaid"));
  // A file that is only to be included has nothing to play.
  const included = new Set(readFileSync(`../../${source}`, "utf8").match(/^include ".*"$/gm));
  await check(page.locator(".play a"), source).toHaveCount(count("ini") - included.size);
  links.push(...(await page.locator(".play a").evaluateAll((all) => all.map((link) => link.href))));
}

await page.getByRole("button", { name: "Search" }).click();
await page.locator("#localsearch-input").fill("hit-stop");
await check(page.locator(".VPLocalSearchBox .result").first()).toContainText("Hit-stop");

await page.goto(`${address}examples/arena/boss_duelist.fsm.html`);
links.push(await page.locator(".play a").evaluate((link) => link.href));
for (const link of links) {
  await page.goto("about:blank");
  await page.goto(link);
  await check(page.locator("#menu")).toHaveValue("From a link");
  await check(page.locator(".node.active").first()).toBeVisible();
  await check(page.locator(".pane .messages")).toBeEmpty();
}

expect(faults).toEqual([]);
console.log(`The site: ${pages.length + 1} pages and ${links.length} links to the playground passed.`);
await browser.close();
await server.close();
