// Bundles the extension, its server and its webview into out.

import { build, options } from "../playground/bundling";

await build({ ...options, entryPoints: ["src/webview.ts"], outdir: "out" });
await build({
  ...options,
  entryPoints: ["src/extension.ts", "src/server.ts"],
  outdir: "out",
  platform: "node",
  external: ["vscode"],
});
