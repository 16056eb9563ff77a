import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

import { ADDRESS, expect, inProject, Playground, sample, test } from "./page";

test("a draft survives the tab, an example, a link and a second tab", async ({ app, page, context }) => {
  await app.replaceText("[Mine]\n");
  await expect(app.lit()).toHaveText("Mine");
  const second = new Playground(await context.newPage());
  await second.start();
  await expect(second.lit()).toHaveText("Mine");
  await second.replaceText("[Second]\n");
  await expect(second.lit()).toHaveText("Second");
  await second.page.close();
  await app.replaceText("[First]\n");
  await page.selectOption("#menu", "A boss");
  await app.start(ADDRESS + sample("frozen_2.link").toString().trim());
  await expect(app.lit()).toHaveText("Wait");
  await expect(app.field("What Knock is")).toHaveValue("event");

  await page.goto("about:blank");
  await app.start();
  await expect(app.lit()).toHaveText("First");
  page.once("dialog", (dialog) => dialog.accept());
  await app.button("Delete draft").click();
  await page.selectOption("#menu", await page.locator('[label="Your drafts"] option').getAttribute("value"));
  await expect(app.lit()).toHaveText("Second");
});

test("a link holds the files and the setup", async ({ app, page, browser }) => {
  await page.selectOption("#menu", "A variant of the boss");
  await app.set("Distance", 33);
  await app.button("Copy link").click();
  await expect(page).toHaveURL(/#files=/);
  const other = new Playground(await browser.newPage());
  await other.start(page.url());
  await expect(other.field("Distance")).toHaveValue("33");
  await expect(other.page.locator('[data-state="Fight.Hop"]')).toBeVisible();

  await other.start(page.url().slice(0, -20));
  await expect(other.alert()).toContainText("cut short");
  await other.start(`${ADDRESS}#files=${deflateSync(Buffer.alloc(50 << 20)).toString("base64url")}`);
  await expect(other.alert()).toContainText("limit of 4 MiB");
});

test("opens files as editors save them, with bases and names", async ({ app, page }) => {
  await app.open({
    "elite.fsm": Buffer.from('\ufeffextends "..\\base.fsm"\r\n[Rèst]\r\nGo -> Run\r\n', "utf16le"),
  });
  for (const place of [".pane .messages", "#problems"])
    await expect(page.locator(place)).toContainText("'../base.fsm': it isn't open. Open base.fsm too");
  await app.open({ "base.fsm": "\ufeff[Rèst]\n[Run]\n" });
  await expect(app.lit()).toHaveText("Rèst");
  await expect(page.getByRole("switch", { name: "Go" })).toBeVisible();
  await app.open({ "elite.names": "event Go\nallow unbound states\n" });
  await app.button("Go").click();
  await app.step();
  await expect(app.lit()).toHaveText("Run");
});

test("refuses what is too large or is something else, and keeps what it had", async ({ app }) => {
  const trace = sample("frozen_2.trace").toString();
  for (const [name, bytes, message] of [
    ["picture.png", "x", "is not a graph file"],
    ["picture.fsm", "\x89PNG\0\0", "the file is binary"],
    ["big.fsm", "#\n".repeat(600_000), "limit of 1 MiB"],
    ["package.json", "{}", "this is not a trace"],
    ["cut.trace", trace.slice(0, -30), "cut short or damaged"],
    ["new.trace", trace.replace('"version": 1', '"version": 3'), "later release"],
    ["big.trace", Buffer.alloc(20 << 20, " "), "limit of 16 MiB"],
  ]) {
    await app.open({ [name]: bytes });
    await expect(app.alert()).toContainText(message);
    await app.step();
    await expect(app.lit()).toHaveText("Patrol");
  }
});

test("a reload shows this tab's own work, with its seed and values", async ({ app, page, context }) => {
  const second = new Playground(await context.newPage());
  await second.start();
  await second.replaceText("[Second]\n");
  await expect(second.lit()).toHaveText("Second");
  for (const [address, value] of [
    [ADDRESS, "Distance"],
    [ADDRESS + sample("frozen_2.link").toString().trim(), "Weight"],
  ]) {
    if (address !== ADDRESS) await app.start(address);
    await app.set(value, 33);
    await app.set("Seed", 8);
    await page.reload();
    await expect(app.field(value)).toHaveValue("33");
    await expect(app.field("Seed")).toHaveValue("8");
  }
  await app.replaceText("[First]\n");
  await expect(app.lit()).toHaveText("First");
  await second.page.reload();
  await expect(second.lit()).toHaveText("Second");
});

test("opening a file again makes another draft only to keep an edit", async ({ app, page }) => {
  for (const state of ["A", "B", "C"]) {
    await page.selectOption("#menu", "A boss");
    await app.open({ "mine.fsm": `[${state}]\n` });
    await expect(app.lit()).toHaveText(state);
  }
  await expect(app.drafts()).toHaveCount(1);
  await app.replaceText("[Edited]\n");
  await expect(app.lit()).toHaveText("Edited");
  await app.open({ "mine.fsm": "[C]\n" });
  await expect(app.lit()).toHaveText("C");
  await app.open({ "mine.fsm": "[Edited]\n" });
  await expect(app.lit()).toHaveText("Edited");
  await expect(app.drafts()).toHaveCount(2);
});

test("saves a file as it came", async ({ app, page }) => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const ways = {
    "le.fsm": utf16,
    "be.fsm": (text) => utf16(text).swap16(),
    "marked.fsm": (text) => Buffer.from(`\ufeff${text}`),
    "latin.fsm": (text) => Buffer.from(text, "latin1"),
  };
  for (const [name, encode] of Object.entries(ways)) {
    await app.openAndWait({ [name]: encode("[A]\r\n# Café\n") });
    await page.reload();
    expect((await app.download("Save")).bytes, name).toEqual(encode("[A]\r\n# Café\n"));
    await app.editor().press("ControlOrMeta+End");
    await page.keyboard.insertText("[B]\n");
    expect((await app.download("Save")).bytes, name).toEqual(encode("[A]\r\n# Café\r\n[B]\r\n"));
  }
  await app.open({ "bad.fsm": Buffer.from("[A]\n[Café]\n", "latin1") });
  await expect(app.alert()).toContainText("bad.fsm: line 2 has a byte that is not UTF-8");
});

test("a draft of release 2.1 opens", async ({ app, page }) => {
  await page.evaluate(
    (json) => localStorage.setItem("stance-draft-1-a", json),
    sample("frozen_2_1.draft").toString(),
  );
  await page.reload();
  await page.selectOption("#menu", "stance-draft-1-a");
  await expect(app.toggle("Hit")).toBeVisible();
  expect((await app.download("Save")).bytes).toEqual(
    Buffer.from("\ufeff[Wait]\r\nHit -> Wait\r\n", "utf16le"),
  );
});

test("a variant doesn't take a built-in example for its base", async ({ app, page }) => {
  await app.open({ "elite.fsm": 'extends "guard.fsm"\n' });
  await expect(page.locator(".pane .messages")).toContainText("Open guard.fsm too");
  await app.open({ "guard.fsm": "[Mine]\n" });
  await expect(app.lit()).toHaveText("Mine");
  await expect(app.tabs()).toHaveText(["elite.fsm", "guard.fsm"]);
});

test("a list of names stays, whenever it is opened, and one of two is in use", async ({ app }) => {
  await app.openAndWait({ "game.names": "event Go\nallow unbound states\n" });
  for (const state of ["A", "B"]) {
    await app.open({ "a.fsm": `[${state}]\nGo -> C\n[C]\n` });
    await expect(app.lit()).toHaveText(state);
    await expect(app.button("Go")).toBeVisible();
  }
  await app.openAndWait({ "new.names": "state event Go\nallow unbound states\n" });
  await expect(app.tabs()).toHaveText(["a.fsm", "game.names (not in use)", "new.names"]);
  await expect(app.button("Go")).toBeVisible();
  await expect(app.field("What Go is")).toHaveCount(0);
  await app.button("game.names (not in use)").click();
  await app.button("Use this list").click();
  await expect(app.field("What Go is")).toHaveValue("event");
});

test("adds, names and closes files", async ({ app, page }) => {
  await app.answer("New file…", "elite");
  await app.replaceText('extends "knight.fsm"\n[Patrol]\nGo -> Dead\n...\n');
  await expect(page.locator("#problems")).toContainText("Open knight.fsm too");
  await app.button("guard.fsm").click();
  await app.answer("Name file…", "elite.fsm");
  await expect(app.alert()).toContainText("elite.fsm is open already");
  await app.answer("Name file…", "knight.fsm");
  await expect(page.locator("#problems")).toBeEmpty();
  await app.button("elite.fsm").click();
  await app.button("Play this file").click();
  await expect(app.toggle("Go")).toBeVisible();
  await app.answer("Close file");
  await expect(app.toggle("Go")).toHaveCount(0);
  await page.reload();
  await expect(app.tabs()).toHaveText(["knight.fsm"]);
});

test("comes with the licences of what it holds", async ({ app }) => {
  const address = await app.page.getByRole("link", { name: "Licences" }).evaluate((link) => link.href);
  for (const path of [new URL(address), inProject("tools/vscode/LICENSE.txt")]) {
    for (const part of [
      "\npreact ",
      "\nd3-zoom ",
      "\nEmscripten\n",
      "SIL OPEN FONT",
      "Eclipse Public License - v",
    ])
      expect(readFileSync(path, "utf8")).toContain(part);
  }
});
