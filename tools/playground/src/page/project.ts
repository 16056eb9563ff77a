// The files and the setup that a link or a draft holds. docs/playground.md has the format.

import * as v from "valibot";

import type { Setup, SourceFile } from "../pane/protocol";

/** The first file is the one that plays. */
export interface Project {
  files: SourceFile[];
  setup: Setup;
}

const VERSION = 1;
export const MOST_FILES = 16;
/** Characters in one file. Every edit sends the whole text to the server. */
export const MOST_TEXT = 1 << 20;
const MOST_LINK_BYTES = 4 << 20;

const stored = v.object({
  version: v.literal(VERSION),
  files: v.pipe(
    v.array(
      v.object({
        name: v.pipe(v.string(), v.regex(/^[^\0-\x1f]{1,255}$/)),
        text: v.pipe(v.string(), v.maxLength(MOST_TEXT)),
      }),
    ),
    v.minLength(1),
    v.maxLength(MOST_FILES),
    v.check((files) => new Set(files.map((file) => uriOf(file.name))).size === files.length),
  ),
  setup: v.object({
    kinds: v.record(v.string(), v.picklist(["trigger", "event", "press", "state event"])),
    values: v.record(v.string(), v.number()),
    seed: v.number(),
    rate: v.optional(v.number()),
  }),
});

/** The folder is deep, so that a name may begin with `../`. */
export function uriOf(name: string): string {
  return new URL(name.split("/").map(encodeURIComponent).join("/"), "file:///a/b/c/d/e/f/g/h/").href;
}

export const toJson = (project: Project): string => JSON.stringify({ version: VERSION, ...project });

/** Throws if it is no project. */
export function fromJson(json: string): Project {
  const { files, setup } = v.parse(stored, JSON.parse(json));
  return { files, setup };
}

const PREFIX = "#files=";

export const isLink = (hash: string): boolean => hash.startsWith(PREFIX);

/** The part of a link from its `#` on. Browsers don't send that to a server. */
export async function toLink(project: Project): Promise<string> {
  const json = new Blob([toJson(project)]);
  if (json.size > MOST_LINK_BYTES)
    throw new Error("These files are too large for a link. Save them instead.");
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromLink(hash: string): Promise<Project> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MOST_LINK_BYTES) throw new Error();
      output.enqueue(chunk);
    },
  });
  try {
    const packed = atob(hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = new Blob([Uint8Array.from(packed, (letter) => letter.charCodeAt(0))]).stream();
    return fromJson(
      await new Response(bytes.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text(),
    );
  } catch {
    throw new Error(
      size > MOST_LINK_BYTES
        ? "This link holds more than the limit of 4 MiB."
        : "This link is cut short, damaged, or from a later release. Ask for it again.",
    );
  }
}
