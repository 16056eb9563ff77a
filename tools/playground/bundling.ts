// How both the playground and the extension are bundled.

import { build, type BuildOptions, type Plugin } from "esbuild";
import { fileURLToPath } from "node:url";

const wasm = (name: string): string => fileURLToPath(new URL(`../../build/wasm/${name}`, import.meta.url));

/** Every file that has gone into a bundle, or a worker inside one. */
export const bundled = new Set<string>();

const noteInputs: Plugin = {
  name: "note-inputs",
  setup(outer) {
    outer.onEnd(({ metafile }) => {
      for (const input of Object.keys(metafile?.inputs ?? {})) bundled.add(input);
    });
  },
};

/** Makes a worker's source a string, as neither a page on disk nor a webview can load one by address. */
const inlineWorkers: Plugin = {
  name: "inline-workers",
  setup(outer) {
    outer.onLoad({ filter: /\.worker\.ts$/ }, async ({ path }) => {
      const worker = await build({
        ...options,
        plugins: [noteInputs],
        entryPoints: [path],
        write: false,
        metafile: true,
      });
      return {
        contents: worker.outputFiles[0]?.text,
        loader: "text",
        watchFiles: Object.keys(worker.metafile.inputs),
      };
    });
  },
};

export { build };

export const options = {
  bundle: true,
  minify: true,
  jsx: "automatic",
  jsxImportSource: "preact",
  target: "es2022",
  logLevel: "warning",
  legalComments: "eof",
  alias: { "stance:wasm": wasm("stance.wasm"), "stance:wasm-loader": wasm("stance.mjs") },
  define: { "import.meta.url": '"file:///"' },
  loader: { ".wasm": "binary", ".fsm": "text", ".woff2": "dataurl" },
  plugins: [inlineWorkers, noteInputs],
  metafile: true,
} satisfies BuildOptions;
