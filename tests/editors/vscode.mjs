// Run by `run`: uses the installed extension as a designer would.

import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

import { executablePath } from "../../tools/playground/tests/browser.mjs";

const { chromium, expect } = createRequire(new URL("../../tools/playground/", import.meta.url))("@playwright/test");
const [address, work] = process.argv.slice(2);
writeFileSync(`${work}/enemies/knight.names`, "trigger SeesHero\nvalue Health\nevent Hit\naction Play(text)\nallow unbound states\nhas seed\ninstance 192 bytes\n");
writeFileSync(`${work}/enemies/knight.fsm`, `Rest = 800ms

[AnyState]
Health <= 0 -> Dead

[Patrol]
SeesHero -> Fight

[Dead] final

[Fight]
!SeesHero for 5s -> Patrol

[Fight.Idle]
after Rest -> Slam: 30 | Swipe: 70

[Fight.Slam] cooldown 6s
on enter Play("slam")
after 1s -> Idle

[Fight.Swipe]
`);

writeFileSync(`${work}/enemies/old.names`, "allow unbound states\n");
writeFileSync(`${work}/enemies/old.fsm`, "[Idle]\nafter 1s -> Nowhere\n");
execSync("git init -q && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm Start", { cwd: `${work}/enemies` });
writeFileSync(`${work}/enemies/old.fsm`, "[Idle]\nafter 2s -> Nowhere\n");

const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
page.setDefaultTimeout(60000);
// Nothing but the server on this machine is needed.
await page.context().route((url) => url.hostname !== "127.0.0.1" && url.protocol.startsWith("http"), (route) => route.abort());
// The explorer redraws as files change and as it opens, and then drops a click.
const open = (name) =>
  expect(async () => {
    await page.getByRole("treeitem", { name }).first().click({ timeout: 3000 });
    await page.locator(".editor-group-container.active .tab.active", { hasText: name }).waitFor({ timeout: 3000 });
  }).toPass({ timeout: 60000 });
try {
  await page.goto(`${address}/?folder=${work}/enemies`);
  await open("knight.fsm");
  await page.locator(".statusbar").getByText("Restricted Mode").waitFor();
  await page.locator(".editor-actions").getByRole("button", { name: "Play" }).click();
  const pane = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const lit = (state) => pane.locator(`.node.active[data-state="${state}"]`).waitFor();
  await lit("Patrol");

  await page.locator(".view-lines").first().click();
  await page.keyboard.press("Control+b");
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("Hit -");
  await page.keyboard.type("> Pat"); // Faster than the server can answer.
  await page.locator(".suggest-widget .monaco-list-row", { hasText: "Patrol" }).first().waitFor();
  await page.keyboard.press("Tab");
  await pane.getByRole("button", { name: "Hit", exact: true }).waitFor();

  await pane.getByRole("switch", { name: "SeesHero" }).click();
  await pane.getByRole("button", { name: "Play", exact: true }).click();
  await lit("Fight.Swipe");
  await pane.getByRole("button", { name: "Pause" }).click();
  await pane.getByRole("button", { name: "Save as test" }).click();
  await page.getByRole("button", { name: "OK", exact: true }).click();
  await expect(() => expect(readFileSync(`${work}/enemies/knight.test`, "utf8")).toContain("expect Fight.Swipe")).toPass({ timeout: 20000 });

  // The menu writes a declaration, and a click in the diagram leaves the keys to the pane.
  await pane.getByLabel("What Hit is").selectOption("press");
  await page.locator(".view-line", { hasText: "press Hit" }).waitFor();
  await pane.getByTitle("Buffer Hit for 200ms").waitFor();
  await pane.getByRole("button", { name: "Fit" }).click();
  await pane.locator('[data-state="Fight.Slam"]').click();
  await page.keyboard.press("k");
  await pane.getByRole("button", { name: "Pause" }).click();
  await page.keyboard.press("Control+1");
  await page.locator(".statusbar").getByText("Ln 18, Col 1").waitFor();
  await page.keyboard.press("Control+End");
  await page.keyboard.press("Enter");
  await page.keyboard.insertText("after 500ms -> Idel");
  await page.locator(".squiggly-error").waitFor();
  await pane.getByText("The last good version is running.").waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.press("F8");
  await page.getByText("did you mean 'Fight.Idle'").first().waitFor();
  await page.waitForTimeout(1000);
  await page.screenshot({ path: `${work}/vscode.png` });

  // A variant's base and its list of names are read from the disk.
  await page.keyboard.press("Control+Shift+E");
  await open("boss_duelist.fsm");
  await page.locator(".editor-actions").getByRole("button", { name: "Play" }).click();
  await pane.locator('[data-state="Fight.Hop"]').waitFor();

  await open("frozen_2.trace");
  await page.locator(".editor-actions").getByRole("button", { name: "Open Trace" }).click();
  await pane.getByText("The game's log").waitFor();
  await pane.getByRole("button", { name: "Play", exact: true }).click();
  await lit("Dead");
  await pane.getByRole("button", { name: "Fit" }).click();
  await pane.locator('[data-state="Alive.Gun.Fire"]').click();
  await page.locator(".view-line", { hasText: "cooldown 5s" }).waitFor();

  // A game is writing this one, and is in the middle of that as it is opened.
  const whole = readFileSync(new URL("../data/frozen_2_1.trace", import.meta.url), "utf8");
  const write = (endMs, length) => writeFileSync(`${work}/enemies/live.trace`, whole.replace('"endMs": 1500', `"endMs": ${endMs}`).slice(0, length));
  const clock = (text) => pane.locator(".clock", { hasText: text }).waitFor();
  write(2000, 300);
  await open("live.trace");
  await page.locator(".editor-actions").getByRole("button", { name: "Open Trace" }).click();
  await pane.getByText("The trace can't be shown yet").waitFor();
  write(2000);
  await clock("0.00s");
  write(3000);
  await clock("3.00s");
  write(4000, 300);
  await page.waitForTimeout(1000);
  await expect(pane.locator(".pane .messages")).toBeEmpty();
  await pane.getByRole("button", { name: "Step back" }).click();
  await clock("1.27s");
  write(5000);
  await page.waitForTimeout(1000);
  await clock("1.27s");
  await pane.getByRole("button", { name: "Go to the end" }).click();
  await clock("5.00s");
  await page.screenshot({ path: `${work}/trace.png` });

  // Both versions in a diff have an error, and only today's is marked. Git needs trust.
  await page.keyboard.press("Control+Shift+G");
  await page.getByRole("button", { name: "Manage Workspace Trust" }).click();
  await page.getByRole("button", { name: "Trust", exact: true }).click();
  await page.locator(".workspace-trust-trusted").waitFor();
  await page.mouse.click(10, 600);
  await page.getByRole("treeitem", { name: /^old.fsm/ }).click();
  await page.locator(".monaco-diff-editor .view-line", { hasText: "Nowhere" }).first().waitFor();
  await page.locator(".editor.modified .squiggly-error").waitFor();
  await page.waitForTimeout(1000);
  await expect(page.locator(".editor.original .squiggly-error")).toHaveCount(0);
  console.log("VS Code: passed");
} catch (error) {
  await page.screenshot({ path: `${work}/failure.png` });
  throw error;
} finally {
  await browser.close();
}
