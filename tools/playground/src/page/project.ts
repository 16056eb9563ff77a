// The files and the setup that a link or a draft holds. A draft is the JSON that `stored` describes.
// A link ends in `#files=` and that JSON, compressed by zlib and written in base64url.

import * as v from "valibot";

import type { Setup, SourceFile } from "../pane/protocol";

/** The first file is the one that plays. */
export interface Project {
  files: SourceFile[];
  setup: Setup;
  /** No file has been edited since it was opened, so opening it again loses nothing. */
  isAsOpened?: boolean;
}

const VERSION = 1;
export const MOST_FILES = 16;
/** Characters in one file. Every edit sends the whole text to the server. */
export const MOST_TEXT = 1 << 20;
/** The same with a byte-order mark, and two characters at each line's end. */
const MOST_EXACT_TEXT = 2 * MOST_TEXT + 1;
const MOST_LINK_BYTES = 4 << 20;

const stored = v.object({
  version: v.literal(VERSION),
  files: v.pipe(
    v.array(
      v.object({
        name: v.pipe(v.string(), v.regex(/^[^\0-\x1f]{1,255}$/)),
        text: v.pipe(v.string(), v.maxLength(MOST_EXACT_TEXT)),
        encoding: v.optional(v.picklist(["utf-16le", "utf-16be", "stray bytes"])),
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
  isAsOpened: v.optional(v.boolean()),
});

/** What the server calls the file: its name, with no `.` or needless `..` in it. */
export function uriOf(name: string): string {
  const parts: string[] = [];
  for (const part of name.split("/")) {
    if (part === ".." && (parts.at(-1) ?? "..") !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

/** Without any folder. */
export const baseName = (name: string): string => name.replace(/.*\//, "");
/** Without any folder or extension. */
export const stemOf = (name: string): string => baseName(name).replace(/\.[^.]*$/, "");
export const isList = (name: string): boolean => name.toLowerCase().endsWith(".names");

/** The list of names that counts: the one named as the file that plays, or else the last. */
export function listInUse<T extends { name: string }>(files: T[]): T | undefined {
  const lists = files.filter(({ name }) => isList(name));
  return lists.find(({ name }) => stemOf(name) === stemOf(files[0]?.name ?? "")) ?? lists.at(-1);
}

export const isSameFile = (a: SourceFile, b: SourceFile): boolean =>
  a.name === b.name && a.text === b.text && a.encoding === b.encoding;

export const toJson = (project: Project): string => JSON.stringify({ version: VERSION, ...project });

/** Throws if it is no project. */
export function fromJson(json: string): Project {
  const { files, setup, isAsOpened } = v.parse(stored, JSON.parse(json));
  return { files, setup, isAsOpened };
}

const PREFIX = "#files=";

export const isLink = (hash: string): boolean => hash.startsWith(PREFIX);

/** The part of a link from its `#` on. Browsers don't send that to a server. */
export async function toLink({ files, setup }: Project): Promise<string> {
  const json = new Blob([toJson({ files, setup })]);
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
