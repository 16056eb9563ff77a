// Run by `run`: uses the installed extension as a designer would.

import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../tools/vscode/", import.meta.url))("playwright-core");
const [address, work] = process.argv.slice(2);
writeFileSync(`${work}/enemies/knight.names`, "trigger SeesHero\nvalue Health\nevent Hit\naction Play(text)\nallow unbound states\nhas seed\ninstance 192 bytes\n");
writeFileSync(`${work}/enemies/knight.fsm`, `Rest = 800ms

[AnyState]
Health <= 0 -> force Dead

[Patrol]
SeesHero > Fight

[Dead] uninterruptible

[Fight]
!SeesHero for 5s > Patrol

[Fight.Idle]
after Rest > Slam: 30 | Swipe: 70

[Fight.Slam] cooldown 6s
on enter Play("slam")
after 1s > Idle

[Fight.Swipe]
`);

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: ["--no-sandbox"] });
const page = await browser.newPage({ viewport: { width: 1200, height: 680 } });
page.setDefaultTimeout(60000);
// Nothing but the server on this machine is needed.
await page.context().route((url) => url.hostname !== "127.0.0.1" && url.protocol.startsWith("http"), (route) => route.abort());
try {
  await page.goto(`${address}/?folder=${work}/enemies`);
  await page.getByRole("treeitem", { name: "knight.fsm" }).dblclick();
  await page.getByRole("button", { name: "Show Diagram" }).click();
  const diagram = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await diagram.getByText("cooldown 6s").waitFor();

  await page.locator(".view-lines").first().click();
  await page.keyboard.press("Control+b");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("Hit > Pat");
  await page.locator(".suggest-widget .monaco-list-row", { hasText: "Patrol" }).first().waitFor();
  await page.keyboard.press("Tab");
  await diagram.getByText("Hit").waitFor();

  await page.keyboard.press("Enter");
  await page.keyboard.insertText("after 500ms > Idel");
  await page.locator(".squiggly-error").waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.press("F8");
  await page.getByText("did you mean 'Fight.Idle'").first().waitFor();
  await page.waitForTimeout(1000);
  await page.screenshot({ path: `${work}/vscode.png` });
  console.log("VS Code: passed");
} catch (error) {
  await page.screenshot({ path: `${work}/failure.png` });
  throw error;
} finally {
  await browser.close();
}
