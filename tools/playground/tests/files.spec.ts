import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

import { ADDRESS, expect, inProject, Playground, test } from "./page";

const sample = (name) => readFileSync(inProject(`tests/data/${name}`));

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
  await expect(page.getByText("Nothing can play yet.")).toBeVisible();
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
    ["new.trace", trace.replace('"version": 1', '"version": 2'), "later release"],
    ["big.trace", Buffer.alloc(20 << 20, " "), "limit of 16 MiB"],
  ]) {
    await app.open({ [name]: bytes });
    await expect(app.alert()).toContainText(message);
    await app.step();
    await expect(app.lit()).toHaveText("Patrol");
  }
});

test("shows a game's trace", async ({ app, page }) => {
  await app.open({ "knight.trace": sample("frozen_2.trace") });
  await expect(page.getByText("The game's log")).toBeVisible();
  await app.button("Step").click();
  await expect(app.lit()).toHaveText(["Stand", "Ready"]);
  await app.button("Step").click();
  await expect(app.lit()).toHaveText(["Run", "Ready"]);
  await page.locator(".edge text.last").click();
  await expect(page.locator(".cm-activeLine")).toHaveText("X -> Run");
  await app.button("Play").click();
  await expect(app.lit()).toHaveText(["Dead"]);
  await app.button("Edit and play").click();
  await expect(page.getByRole("switch", { name: "X" })).toBeVisible();
});
