// Makes a project of the files that the user picks or drops.

import type { SourceFile } from "../pane/protocol";
import { newSetup } from "../pane/run";
import { isList } from "./editors";
import { MOST_FILES, MOST_TEXT, type Project } from "./project";
import type { Server } from "./server";

/** The server decodes it, as a game would. Throws with a message if it isn't text, or is too long. */
async function readText(server: Server, file: File): Promise<SourceFile> {
  if (!/\.(fsm|names|txt|ini)$/i.test(file.name)) {
    throw new Error(`${file.name} is not a graph file (.fsm), a list of names (.names) or a trace (.trace).`);
  }
  const tooLarge = `${file.name} is larger than the playground's limit of 1 MiB. The extension and the stance command take 16.`;
  if (file.size > 2 * MOST_TEXT + 2) throw new Error(tooLarge);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { text = "", error } = await server.withBytes(bytes, (uri) => server.request({ do: "read", uri }));
  if (error) throw new Error(`${file.name}: ${error}`);
  if (text.length > MOST_TEXT) throw new Error(tooLarge);
  return { name: file.name, text };
}

/** The path in quotes by which one of the others names that file, as `extends` and `include` do. */
function pathIn(others: SourceFile[], name: string): string | undefined {
  for (const other of others) {
    for (const [, written = ""] of other.text.matchAll(/["“]([^"”\n]{1,200})["”]/g)) {
      const path = written.replaceAll("\\", "/").replace(/^\.\//, "");
      if (other.name !== name && (path === name || path.endsWith(`/${name}`)))
        return other.name.replace(/[^/]*$/, "") + path;
    }
  }
  return undefined;
}

/**
 * Lists of names, and the bases and variants of the present files, join the present project. Any
 * other file begins a new one. A file that none of the others builds on comes first.
 */
export async function openFiles(server: Server, picked: File[], present: Project): Promise<Project> {
  if (picked.length > MOST_FILES) throw new Error(`Open up to ${String(MOST_FILES)} files at once.`);
  const opened: SourceFile[] = [];
  for (const file of picked) opened.push(await readText(server, file));
  const base = (file: SourceFile): string => file.name.replace(/.*\//, "");
  const isBound = (file: SourceFile): boolean =>
    isList(file.name) ||
    !!pathIn(present.files, file.name) ||
    present.files.some((other) => pathIn([file], base(other)));
  const joins = opened.every(isBound);
  const kept = joins
    ? present.files.filter((file) => !opened.some((other) => other.name === base(file)))
    : [];
  const files = [...kept, ...opened];
  if (files.length > MOST_FILES)
    throw new Error(`The playground holds up to ${String(MOST_FILES)} files at once.`);
  // A browser doesn't tell where a file was, so a base is put where its variant looks for it.
  for (let depth = 0; depth < files.length; depth++) {
    for (const file of files) file.name = pathIn(files, base(file)) ?? file.name;
  }
  const rank = (file: SourceFile): number => (isList(file.name) ? 2 : pathIn(files, base(file)) ? 1 : 0);
  const sorted = files.toSorted((a, b) => rank(a) - rank(b));
  if (sorted.every((file) => isList(file.name))) throw new Error("Open a graph file too.");
  return { files: sorted, setup: joins ? present.setup : newSetup() };
}
