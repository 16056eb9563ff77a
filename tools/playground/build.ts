// Makes the page in dist. With --serve, it serves it on loopback, and bundles again at each load.

import { context } from "esbuild";
import { writeFileSync } from "node:fs";

import { bundled, options } from "./bundling";
import { licenceNotices } from "./licences";

const page = await context({
  ...options,
  entryPoints: { index: "src/page/index.html", playground: "src/page/main.ts" },
  loader: { ...options.loader, ".html": "copy" },
  outdir: "dist",
});
await page.rebuild();
// The mark tells a browser that it is UTF-8.
writeFileSync("dist/licences.txt", `\ufeff${licenceNotices(bundled)}`);
if (process.argv.includes("--serve")) {
  const { port } = await page.serve({ host: "127.0.0.1", servedir: "dist" });
  console.log(`The playground is at http://127.0.0.1:${String(port)}/`);
} else {
  await page.dispose();
}
