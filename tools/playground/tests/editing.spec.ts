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

test("a click on an arrow or on Why leaves the keys to the pane", async ({ app, page }) => {
  const before = await app.text();
  await app.step();
  for (const leading of [
    page.locator(".edge text", { hasText: "(3) SeesHero" }),
    app.why().getByText("SeesHero -> Chase"),
  ]) {
    await app.editor().click();
    await leading.click();
    await expect(page.locator(".cm-activeLine")).toHaveText("SeesHero -> Chase");
    await page.keyboard.type(",.K");
    await app.button("Pause").click();
    await app.field("Tick").fill("1");
  }
  expect(await app.text()).toBe(before);
});

test("Enter ends a line, and Tab takes a completion", async ({ app, page }) => {
  await app.replaceText("[Idle]\n");
  await page.keyboard.type("Go -> Rest", { delay: 40 });
  await expect(page.getByRole("option", { name: "reset" })).toBeVisible();
  await page.keyboard.type("\n...\nUp -> Id", { delay: 200 });
  await expect(page.getByRole("option", { name: "Idle" })).toBeVisible();
  await page.waitForTimeout(150); // The editor ignores a key that comes as the list opens.
  await page.keyboard.press("Tab");
  expect(await app.text()).toBe("[Idle]\nGo -> Rest\n...\nUp -> Idle");
});

test("applies a suggested fix", async ({ app, page }) => {
  await app.replaceText("[Idle]\nGo -> Slep\n[Sleep]\n");
  await app.button("Change to 'Sleep'").click();
  await expect(page.locator("#problems")).toBeEmpty();
  expect(await app.text()).toBe("[Idle]\nGo -> Sleep\n[Sleep]\n");
});

test("goes to a definition, renames, and undoes that in every file or none", async ({ app, page }) => {
  const files = { "elite.fsm": 'extends "base.fsm"\n[Hop]\nGo -> Rest\n', "base.fsm": "[Rest]\nUp -> Hop\n" };
  const expectName = async (name) => {
    for (const [file, text] of Object.entries(files).reverse()) {
      await app.button(file).click();
      expect(await app.text()).toBe(text.replace("Rest", name));
    }
  };
  await app.openAndWait(files);
  await app.clickWord("Rest");
  await app.button("Definition").click();
  await expect(app.button("base.fsm")).toHaveAttribute("aria-pressed", "true");
  await app.button("Rename…").click();
  await page.getByLabel("New name").fill("Nap");
  await page.keyboard.press("Enter");
  await expect(app.lit()).toHaveText("Nap");
  await expectName("Nap");
  await app.editor().press("ControlOrMeta+z");
  await expectName("Rest");
  await app.editor().press("ControlOrMeta+y");
  await expectName("Nap");

  await app.editor().press("ControlOrMeta+End");
  await page.keyboard.type("#");
  await app.button("base.fsm").click();
  await app.editor().press("ControlOrMeta+z");
  await expect(app.alert()).toContainText("changed elite.fsm too");
  await expect(app.editor()).toContainText("[Nap]");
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
