// Bundles the extension, its server and its webview into out, and writes the licences of all that is in them.

import { writeFileSync } from "node:fs";

import { build, bundled, options } from "../playground/bundling";
import { licenceNotices } from "../playground/licences";

await build({ ...options, entryPoints: ["src/webview.ts"], outdir: "out" });
await build({
  ...options,
  entryPoints: ["src/extension.ts", "src/server.ts"],
  outdir: "out",
  platform: "node",
  external: ["vscode"],
});
writeFileSync("LICENSE.txt", licenceNotices(bundled));
