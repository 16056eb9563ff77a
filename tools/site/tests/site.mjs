// Reads the built site in Chromium, with nothing else in reach.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { preview } from "vite";

import { executablePath } from "../../playground/tests/browser.mjs";
import { replay, setSwitch } from "./replay.mjs";

const { chromium, expect } = createRequire(new URL("../../playground/", import.meta.url))("@playwright/test");
const server = await preview({ base: process.env.SITE_BASE, preview: { host: "127.0.0.1", port: 0 } });
const [address] = server.resolvedUrls.local;
const browser = await chromium.launch({ executablePath });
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
await page.setViewportSize({ width: 375, height: 700 });
for (const [source, built] of [
  ["README.md", ""],
  ...pages.map((name) => [`docs/${name}`, `docs/${name.replace(".md", ".html")}`]),
]) {
  const text = readFileSync(`../../${source}`, "utf8");
  await page.goto(address + built);
  await check(page.locator(".diagram svg .nodes"), source).toHaveCount(text.split("```mermaid\n").length - 1);
  await expectToFitAPhone(source);
  await check(page.locator(".vp-doc"), source).not.toContainText("README");
  // A file that is only to be included has nothing to play.
  const files = [...text.matchAll(/(?:<!-- file: (\S+) -->\n)?```ini\n([^]*?)```/g)].filter(
    ([, name]) => !text.includes(`\ninclude "${name}"`),
  );
  await check(page.locator(".play a"), source).toHaveCount(files.length);
  const addresses = await page.locator(".play a").evaluateAll((all) => all.map((link) => link.href));
  const sessions = [...text.matchAll(/<!-- run: (\S+) -->\n```text\n([^]*?)```/g)];
  expect(files.map(([, name]) => name)).toEqual(expect.arrayContaining(sessions.map(([, name]) => name)));
  for (const [index, [, name, graph]] of files.entries()) {
    const own = sessions.filter((session) => session[1] === name).map((session) => session[2]);
    links.push({ link: addresses[index], graph, sessions: own });
  }
}

async function expectToFitAPhone(source) {
  const cutOff = await page
    .locator("html, .vp-doc table")
    .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth + 1).length);
  expect(cutOff, source).toBe(0);
  const scales = await page
    .locator(".diagram svg")
    .evaluateAll((all) => all.map((it) => it.getScreenCTM().a));
  expect(16 * Math.min(1, ...scales), source).toBeGreaterThan(11);
}

await page.goto(`${address}docs/tutorial-enemy.html#5-test-it`);
await check(page.locator(".diagram svg .nodes").last()).toBeVisible();
await check(page.getByRole("heading", { name: "Test it" })).toBeInViewport();
await page.setViewportSize({ width: 1280, height: 720 });

await page.getByRole("button", { name: "Search" }).click();
for (const [query, found] of Object.entries({
  "hit-stop": /Hit-stop/,
  hitstop: /Hit-stop/,
  installation: /Install/,
  serialize: /Sav/,
})) {
  await page.locator("#localsearch-input").fill("zzzz");
  await check(page.locator(".VPLocalSearchBox .result")).toHaveCount(0);
  await page.locator("#localsearch-input").fill(query);
  await check(page.locator(".VPLocalSearchBox .result").first()).toContainText(found);
}

const licences = await (await page.request.get(`${address}licences.txt`)).text();
for (const name of ["\nmermaid ", "\nminisearch ", "\n@vue/runtime-core ", "\nInter\n"])
  expect(licences).toContain(name);

await page.goto(`${address}docs/playground.html`);
await page.goto(await page.getByRole("link", { name: "Open the playground" }).evaluate((link) => link.href));
await check(page.getByRole("link", { name: "Manual" })).toHaveAttribute("href", "../docs/playground.html");

/** A name that the playground had to guess at, or a value that it starts at 1, may not play as the page says. */
async function expectNoGuess(graph) {
  const kinds = await page
    .locator(".condition select")
    .evaluateAll((all) => all.map((it) => [it.ariaLabel.split(" ")[1], it.value]));
  for (const [name, kind] of kinds.filter(([, kind]) => kind !== "trigger"))
    expect(graph).toMatch(new RegExp(`^${kind} .*\\b${name}\\b|send ${name}`, "m"));
  for (const name of await page.locator(".inputs > .number span").allTextContents())
    expect(graph).toMatch(new RegExp(`^(value|var) .*\\b${name} =`, "m"));
}

/** An event that is taken for a trigger leads to and fro for as long as it is on. */
async function expectNoFlicker() {
  for (const other of await page.getByRole("switch").all()) await setSwitch(check, other, false);
  for (const held of await page.getByRole("switch").all()) {
    await setSwitch(check, held, true);
    await page.keyboard.type("r");
    const states = [];
    for (const tick of ["1", "2", "3"]) {
      await page.keyboard.type(".");
      await page.waitForFunction((wanted) => document.querySelector("[type=range]").value === wanted, tick);
      states.push(await page.locator(".timeline dl").textContent());
    }
    expect(states[0] === states[2] && states[0] !== states[1], await held.textContent()).toBe(false);
    await setSwitch(check, held, false);
  }
}

await page.goto(`${address}examples/arena/boss_duelist.fsm.html`);
links.push({ link: await page.locator(".play a").evaluate((link) => link.href), sessions: [] });
await page.goto("about:blank");
for (const { link, graph, sessions } of links) {
  // Only the first loads the page, as the others differ in what follows the `#`.
  await page.goto(link);
  await check(page.locator("#menu")).toHaveValue("From a link");
  await check(page.locator(".cm-content:visible")).toContainText(
    (graph ?? "extends").split("\n").slice(0, 12).join(""),
  );
  await check(page.getByLabel("Tick", { exact: true })).toHaveValue("0");
  await check(page.locator(".sheet:not([inert]) .node.active").first()).toBeVisible();
  await check(page.locator(".pane .messages, #problems")).toHaveText(["", ""]);
  if (graph && !/^(extends|include)/.test(graph)) await expectNoGuess(graph);
  for (const session of sessions) await replay(page, check, session);
  await expectNoFlicker();
}

expect(faults).toEqual([]);
console.log(
  `The site: ${pages.length + 1} pages, ${links.length} links to the playground and ${links.flatMap((it) => it.sessions).length} sessions passed.`,
);
await browser.close();
await server.close();
