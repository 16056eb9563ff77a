import { execSync } from "node:child_process";

/** Chrome comes first, as Ubuntu's `chromium` may be only a stub. */
export const executablePath =
  process.env.CHROMIUM ?? execSync("command -v google-chrome || command -v chromium").toString().trim();
