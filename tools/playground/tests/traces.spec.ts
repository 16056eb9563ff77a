import { expect, sample, test } from "./page";

test("shows a trace of version 1", async ({ app, page }) => {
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

test("shows a trace's actions, events and variables", async ({ app, page }) => {
  const now = page.locator(".why [aria-current=true] code");
  await app.open({ "knight.trace": sample("frozen_2_1.trace") });
  await expect(page.locator(".traced dl")).toHaveText("Ammo3");
  await app.field("Entry").fill("5");
  await expect(now).toHaveText('Did Say("bang", 2)');
  await expect(page.locator(".traced dl")).toHaveText("Ammo2");
  await app.button("Go to the end").click();
  await expect(page.getByRole("region", { name: "Log" })).toContainText("Die is sent");
});

test("plays a trace on the game's clock, between entries too, and restarts", async ({ app, page }) => {
  const trace = JSON.parse(sample("frozen_2.trace").toString());
  for (const entry of trace.entries) entry.ms = 600_000 + 1000 * entry.ms;
  trace.endMs = 3_000_000;
  const clock = async () => parseFloat(await page.locator(".clock").textContent());
  await app.open({ "slow.trace": JSON.stringify(trace) });
  await expect(page.locator(".clock")).toHaveText("600.00s");
  await app.field("Speed").selectOption("10");
  await app.button("Play").click();
  await expect.poll(clock).toBeGreaterThan(610);
  await expect(app.field("Entry")).toHaveValue("1");
  await app.field("Speed").selectOption("0.1");
  await app.button("Restart").click();
  await expect.poll(clock).toBeLessThan(605);
  await expect.poll(clock).toBeGreaterThan(600);
  await expect(app.button("Pause")).toBeVisible();
});
