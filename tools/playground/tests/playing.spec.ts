import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";

import { expect, inProject, test } from "./page";

const STANCE = process.env.STANCE ?? inProject("build/test/tools/stance/stance");

test("plays the guard, and says why", async ({ app, page }) => {
  await expect(app.lit()).toHaveText("Patrol");
  await page.getByRole("switch", { name: "SeesHero" }).click();
  await app.step();
  await expect(app.lit()).toHaveText("Chase");
  await expect(page.locator(".edge text.last")).toHaveText("(3) SeesHero");
  await expect(app.why()).toContainText('Did Shout("Halt!")');
  await app.step();
  await expect(app.why()).toContainText("Distance < 2 is false (10 against 2)");

  await app.set("Distance", 1);
  await app.step(7);
  await expect(app.lit()).toHaveText("Attack");
  await expect(page.locator(".timer", { hasText: "after 600ms" })).toContainText("0.50s");
  await app.set("Health", 1);
  await app.button("Hit").click();
  await app.button("Play").click();
  await expect(app.lit()).toHaveText("Dead");
  await expect(app.field("Health")).toHaveValue("0");
  await app.button("Pause").click();
  await app.button("Restart").click();
  await expect(app.field("Health")).toHaveValue("3");
  await expect(app.field("Distance")).toHaveValue("1");
});

test("winds back, and replays until an input differs", async ({ app, page }) => {
  await app.field("Frame rate").selectOption("4");
  await app.step(4);
  await page.getByRole("switch").click();
  await app.step(4);
  await expect(page.locator(".clock")).toHaveText("2.00s");

  const box = await page.locator("canvas").boundingBox();
  await page.mouse.move(box.x + box.width * 0.2, box.y + 25);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.05, box.y + 25, { steps: 5 });
  await page.mouse.up();
  await expect(app.why()).toContainText("Why, at tick 2");
  await expect(app.why()).toContainText("SeesHero is false");
  await expect(page.getByRole("switch")).not.toBeChecked();
  await app.step(4);
  await expect(app.lit()).toHaveText("Chase");
  await expect(page.getByRole("switch")).toBeChecked();
  await expect(app.field("Tick")).toHaveAttribute("max", "8");
  await app.button("Hit").click();
  await expect(app.field("Tick")).toHaveAttribute("max", "6");

  await app.field("Tick").fill("2");
  await app.button("Forget the rest").click();
  await app.step(4);
  await expect(app.lit()).toHaveText("Patrol");
});

test("takes an edit while it plays, and outlives a broken one", async ({ app, page }) => {
  await app.button("Play").click();
  await app.replaceText("[Patrol]\nafter 1s -> Slep\n[Sleep]\n");
  await expect(page.getByText("The last good version is running.")).toBeVisible();
  await expect(page.locator("#problems")).toContainText("did you mean 'Sleep'");
  await expect(app.lit()).toHaveText("Look");
  await app.replaceText("[Patrol]\nSeesHero -> Look\n[Look]\n-> Sleep\n[Sleep]\n");
  await expect(app.lit()).toHaveText("Sleep");
  await expect(page.locator("#problems")).toBeEmpty();
});

test("has a row for each region, and takes data", async ({ app, page }) => {
  await page.selectOption("#menu", "A player, with regions");
  await expect(app.lit()).toHaveText(["Stand", "Ready"]);
  await app.button("Shoot").click();
  await app.step();
  await expect(page.locator(".timeline dl div")).toHaveText(["StateAlive", "LegsStand", "WeaponShot"]);
  await app.set("Hit.Damage", 30);
  await app.button("Hit").click();
  await app.step();
  await expect(app.lit()).toHaveText("Stagger");
  await expect(app.field("Health")).toHaveValue("70");
});

test("saves a run that passes as a test, and fails on another file", async ({ app, page }, info) => {
  await page.selectOption("#menu", "A boss");
  await expect(app.lit()).toHaveText("Stalk");
  await app.set("Seed", 7);
  await app.field("Frame rate").selectOption("10");
  await app.step(60);
  await app.button("Hit").click();
  await app.set("Health", 5);
  await app.step(60);
  const state = await page.locator(".node.active").getAttribute("data-state");
  const [script, file] = [await app.download("Save as test"), await app.download("Save")];
  expect([script.name, file.name]).toEqual(["boss.test", "boss.fsm"]);
  expect(script.text.match(/^expect Fight\..*/gm).at(-1)).toBe(`expect ${state}`);

  const run = (text) => {
    writeFileSync(info.outputPath(file.name), text);
    return spawnSync(STANCE, ["run", info.outputPath(file.name)], { input: script.text, encoding: "utf8" });
  };
  expect(run(file.text).stdout).not.toContain("<input>");
  expect(run(file.text).status).toBe(0);
  expect(run(file.text.replace("Rest = 700ms", "Rest = 100ms")).status).toBe(1);
});

test("a saved test pins when each thing happens, and the values at the start", async ({ app }, info) => {
  const text = [
    "var Hp = 0\n[Patrol]\non enter Hp = MaxHp\nSeesHero -> Chase\n",
    "[Chase]\nafter 50ms do Strike(7)\n!SeesHero for 200ms -> Patrol\n",
  ].join("");
  await app.openAndWait({ "a.fsm": text });
  await app.set("MaxHp", 50);
  await expect(app.field("Hp")).toHaveValue("50");
  await app.step();
  await app.set("MaxHp", 100);
  await app.button("Restart").click();
  await expect(app.field("Hp")).toHaveValue("100");
  await app.toggle("SeesHero").click();
  await app.step();
  await app.toggle("SeesHero").click();
  await app.step(20);
  const script = await app.download("Save as test");
  const status = (changed) => {
    writeFileSync(info.outputPath("a.fsm"), changed);
    return spawnSync(STANCE, ["run", info.outputPath("a.fsm")], { input: script.text }).status;
  };
  expect(status(text)).toBe(0);
  for (const [from, to] of [
    ["200ms", "100ms"],
    ["50ms", "20ms"],
    ["(7)", "(8)"],
    ["= MaxHp", "= MaxHp + 0.5"],
  ])
    expect(status(text.replace(from, to)), to).toBe(1);
});

test("the menu writes what a name is into the file, and can take it back", async ({ app, page }) => {
  const text = "[A]\nFirePressed for 500ms -> B\nWhiteFlag or Hit -> B\n[B]\n";
  await app.openAndWait({ "a.fsm": text });
  await expect(page.getByRole("switch")).toHaveText(["FirePressed", "WhiteFlag"]);
  await app.field("What FirePressed is").selectOption("event");
  await expect(page.getByText("'FirePressed' stays as it is")).toBeVisible();
  await expect(app.field("What FirePressed is")).toHaveValue("trigger");
  await app.field("What WhiteFlag is").selectOption("press");
  await expect(app.button("WhiteFlag")).toBeVisible();
  expect(await app.text()).toBe(`press WhiteFlag\n\n${text}`);
  await app.field("What WhiteFlag is").selectOption("trigger");
  await expect(app.toggle("WhiteFlag")).toBeVisible();
  await app.field("What Hit is").selectOption("trigger");
  await expect(app.toggle("Hit")).toBeVisible();
  await page.reload();
  await expect(page.getByRole("switch")).toHaveText(["FirePressed", "WhiteFlag", "Hit"]);
  expect(await app.text()).toBe(text);
});

test("Why tells all that the tick did, and the waits are the new state's", async ({ app, page }) => {
  await app.openAndWait({
    "a.fsm": [
      "event Coin, Hit, Killed\nvar Gold = 1234567.5\n[Idle]\nCoin do Count\nafter 5s -> Idle\n",
      "Hit -> Hurt\nHit & Brave -> Idle\n[Hurt]\nKilled -> Dead\n[Dead]\nafter 3s -> Idle\n",
    ].join(""),
  });
  await expect(app.field("Gold")).toHaveValue("1234567.5");
  for (const event of ["Coin", "Coin", "Coin", "Hit", "Killed"]) await app.button(event).click();
  await app.step();
  await expect(app.why().locator(".fired code")).toHaveText([
    "Coin do Count",
    "Hit -> Hurt",
    "Killed -> Dead",
  ]);
  await expect(app.why()).toContainText("Did Count, 3 times");
  await expect(app.why()).toContainText("skipped: line 6 has used Hit");
  await expect(app.why()).not.toContainText("Hit is false");
  await expect(page.locator(".timer")).toHaveText(["Dead: after 3s3.00s"]);
});

test("on a laptop, the player's controls are in sight and its diagram can be read", async ({ app, page }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  await page.selectOption("#menu", "A player, with regions");
  await app.button("Slash").click();
  await app.step();
  await expect(app.lit()).toHaveText(["Stand", "Cut"]);
  const wanted = page.locator(".inputs :is(button, input, .timer), .transport button, .node.active");
  for (const each of await wanted.all()) await expect(each).toBeInViewport({ ratio: 0.99 });
  const pixels = (text) => parseFloat(text.getAttribute("font-size")) * text.getScreenCTM().a;
  expect(await page.locator(".edge text").first().evaluate(pixels)).toBeGreaterThanOrEqual(10);
  await app.set("Hit.Damage", 200);
  await app.button("Hit").click();
  await app.step();
  await expect(page.locator('.active[data-state="Dead"]')).toBeInViewport({ ratio: 0.99 });
});

test("leads from the diagram to lines, and zooms and pans", async ({ app, page }) => {
  await page.selectOption("#menu", "A variant of the boss");
  await expect(app.lit()).toHaveText("Stalk");
  await app.button("Fit").click();
  await page.locator('[data-state="Dead"]').click();
  await expect(app.button("boss.fsm")).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator(".cm-activeLine:visible")).toHaveText("[Dead] final");
  await page.locator(".edge text", { hasText: "Distance < 70" }).click();
  await expect(page.locator(".cm-activeLine:visible")).toHaveText("Distance < 70 for 300ms -> Hop");

  const place = () => page.locator('[data-state="Dead"]').boundingBox();
  const before = await place();
  await page.locator(".frame").press("ArrowRight");
  expect((await place()).x).toBeCloseTo(before.x - 60, 0);
  await page.locator(".frame").press("+");
  expect((await place()).width).toBeGreaterThan(before.width * 1.2);
  await app.button("Fit").click();
  expect((await place()).x).toBeCloseTo(before.x, 0);
});

test("plays a template from an included file, and leads to its line", async ({ app, page }) => {
  await app.open({
    "moves.fsm": "press Go\n[Hop(Then)] template\n[Hop.Up]\nGo & Height > 5 -> Then\n",
    "frog.fsm": 'include "moves.fsm"\nvalue Height = 9\n[Leap] is Hop(Land)\n[Land]\n',
  });
  await expect(app.lit()).toHaveText("Up");
  await expect(app.field("Height")).toHaveValue("9");
  await app.button("Go").click();
  await app.step();
  await expect(app.lit()).toHaveText("Land");
  await page.locator(".edge text", { hasText: "Height" }).click();
  await expect(page.locator(".cm-activeLine:visible")).toHaveText("Go & Height > 5 -> Then");
  await expect(page.locator("#problems")).toBeEmpty();
});

test("plays on while a large diagram is laid out", async ({ app, page }) => {
  const rules = (i) => [7, 13, 29].map((k) => `Case${k} -> S${(i * k + k) % 64}\n`).join("");
  await app.open({ "wide.fsm": Array.from({ length: 64 }, (_, i) => `[S${i}]\n${rules(i)}`).join("") });
  await page.getByRole("switch", { name: "Case7" }).click();
  await app.step();
  await expect(page.locator(".timeline dd")).toHaveText("S7");
  await expect(app.lit()).toHaveText("S7", { timeout: 60_000 });

  await app.open({
    "huge.fsm": Array.from({ length: 2000 }, (_, i) => `[S${i}]\n-> S${(i + 1) % 2000}\n`).join(""),
  });
  await expect(page.getByText("this file has 4000")).toBeVisible();
  await app.step(3);
  await expect(page.locator(".timeline dd")).toHaveText("S3");
});
