// The built page, opened from the disk. Any request to elsewhere, or any error, fails the test.

import { test as base, expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export { expect };
export const ADDRESS = new URL("../dist/index.html", import.meta.url).href;
export const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
export const sample = (name) => readFileSync(inProject(`tests/data/${name}`));

export class Playground {
  constructor(readonly page) {}

  button = (name) => this.page.getByRole("button", { name, exact: true });
  field = (name) => this.page.getByLabel(name, { exact: true });
  editor = () => this.page.locator(".cm-content:visible");
  lit = () => this.page.locator(".node.active text:first-of-type");
  why = () => this.page.getByRole("region", { name: "Why" });
  toggle = (name) => this.page.getByRole("switch", { name, exact: true });
  tabs = () => this.page.locator("#tabs [aria-pressed]");
  drafts = () => this.page.locator('[label="Your drafts"] option');
  alert = () => this.page.getByRole("alert");

  async start(address = ADDRESS) {
    await this.page.goto(address);
    await expect(this.lit().first()).toBeVisible();
  }

  /** `files` is from names to their bytes. */
  async open(files) {
    await this.page.setInputFiles(
      "#picker",
      Object.entries(files).map(([name, bytes]) => ({
        name,
        mimeType: "text/plain",
        buffer: Buffer.from(bytes),
      })),
    );
  }

  /** As `open`, and it waits until the first is there. */
  async openAndWait(files) {
    await this.open(files);
    await expect(this.page.locator("#tabs")).toContainText(Object.keys(files)[0]);
  }

  /** Of the file that is shown. */
  async text() {
    return (await this.download("Save")).text;
  }

  /** Puts the cursor inside the last word that reads so. */
  async clickWord(word) {
    await this.editor().locator("span", { hasText: word }).last().click();
  }

  /** Presses a button that asks a question. */
  async answer(name, text) {
    this.page.once("dialog", (dialog) => dialog.accept(text));
    await this.button(name).click();
  }

  async replaceText(text) {
    await this.editor().press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async set(name, value) {
    await this.field(name).fill(String(value));
    await this.field(name).press("Enter");
  }

  async step(count = 1) {
    const tick = Number(await this.field("Tick").inputValue());
    await this.button("Step").focus();
    for (let i = 0; i < count; i++) await this.page.keyboard.press(".");
    await expect(this.field("Tick")).toHaveValue(String(tick + count));
  }

  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(name).click()]);
    const bytes = readFileSync(await download.path());
    return { name: download.suggestedFilename(), bytes, text: bytes.toString() };
  }
}

export const test = base.extend({
  app: async ({ page, context }, use) => {
    const faults = [];
    await context.route(/^(http|ws)/, (route) => {
      faults.push(route.request().url());
      return route.abort();
    });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    const app = new Playground(page);
    await app.start();
    await use(app);
    expect(faults).toEqual([]);
  },
});
