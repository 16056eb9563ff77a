import { defineConfig } from "@playwright/test";

import { executablePath } from "./tests/browser.mjs";

export default defineConfig({
  testDir: "tests",
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 2,
  fullyParallel: true,
  use: {
    viewport: { width: 1400, height: 850 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath },
  },
});
