import AxeBuilder from "@axe-core/playwright";

import { expect, test } from "./page";

test("completes, explains and lints", async ({ app, page }) => {
  await app.editor().press("ControlOrMeta+End");
  await page.keyboard.type("after 3s -> Pat", { delay: 30 });
  await expect(page.getByRole("option", { name: "Patrol" })).toBeVisible();
  await page.getByRole("option", { name: "Patrol" }).click();
  await expect(page.locator(".cm-activeLine")).toHaveText("after 3s -> Patrol");
  await page.locator(".cm-line span", { hasText: "Attack" }).first().hover();
  await expect(page.locator(".cm-tooltip")).toContainText("[Attack] cooldown 1s");
  await app.replaceText("[A]\n!Sees & after 2s -> B\n[B]\n");
  await expect(page.locator("#problems")).toContainText("after-is-not-for");
});

test("every example loads with no warning", async ({ app, page }) => {
  for (const example of await page.locator("#menu option").allTextContents()) {
    await page.selectOption("#menu", example);
    await expect(app.field("Tick")).toHaveValue("0");
    await app.step(2);
    await expect(app.lit().first()).toBeVisible();
    await expect(page.locator("#problems, .pane .messages")).toHaveText(["", ""]);
  }
});

test("a file's text stays text", async ({ app, page }) => {
  const html = "<img src=x onerror=alert(1)> ``` ![a](http://example.invalid/a) \\N";
  await app.open({ "<b>é.fsm": `[Idle]\non enter Say("${html}")\nGo("${html}") -> Idle\n` });
  await expect(app.button("<b>é.fsm")).toBeVisible();
  await page.getByRole("switch").click();
  await app.step();
  await expect(app.why()).toContainText(`Did Say("${html}")`);
  await expect(page.locator(".sheet")).toContainText("onerror=alert(1)>");
  await expect(page.locator(".sheet")).toContainText("\\N");
  await page.locator(".cm-line span", { hasText: "Idle" }).last().hover();
  await expect(page.locator(".cm-tooltip")).toContainText(html);
  await expect(page.locator("img:not(.cm-widgetBuffer), #tabs b")).toHaveCount(0);
});

test("works from the keyboard", async ({ app, page }) => {
  const tabTo = async (target) => {
    for (let i = 0; i < 60 && !(await target.evaluate((it) => it === document.activeElement)); i++)
      await page.keyboard.press("Tab");
    await expect(target).toBeFocused();
  };
  await tabTo(page.getByRole("link", { name: "Chase" }));
  await page.keyboard.press("Enter");
  await expect(page.locator(".cm-activeLine")).toHaveText("[Chase]");
  await tabTo(page.getByRole("switch"));
  await page.keyboard.press("Space");
  await page.keyboard.press(".");
  await expect(app.lit()).toHaveText("Chase");
  await page.keyboard.press(",");
  await expect(app.lit()).toHaveText("Patrol");
  await page.keyboard.press("k");
  await expect(app.button("Pause")).toBeVisible();
});

for (const colorScheme of ["light", "dark"]) {
  test(`is accessible in ${colorScheme}, and fits a narrow window`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await app.step();
    expect((await new AxeBuilder({ page }).options({ preload: false }).analyze()).violations).toEqual([]);
    await page.setViewportSize({ width: 360, height: 700 });
    await app.button("Hit").click();
    await app.step();
    await expect(app.field("Health")).toHaveValue("2");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
}
