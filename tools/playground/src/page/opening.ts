// Makes a project of the files that the user picks or drops.

import type { SourceFile } from "../pane/protocol";
import { newSetup } from "../pane/run";
import { shownText } from "./bytes";
import { isBuiltIn } from "./examples";
import {
  baseName,
  isList,
  isSameFile,
  listInUse,
  MOST_FILES,
  MOST_TEXT,
  stemOf,
  type Project,
} from "./project";
import type { Server } from "./server";

/** The server decodes it, as a game would. Throws with a message if it isn't text, or is too long. */
async function readText(server: Server, file: File): Promise<SourceFile> {
  if (!/\.(fsm|names|txt|ini)$/i.test(file.name)) {
    throw new Error(`${file.name} is not a graph file (.fsm), a list of names (.names) or a trace (.trace).`);
  }
  const tooLarge = `${file.name} is larger than the playground's limit of 1 MiB. The extension and the stance command take 16.`;
  if (file.size > 2 * MOST_TEXT + 2) throw new Error(tooLarge);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const {
    text = "",
    encoding,
    error,
  } = await server.withBytes(bytes, (uri) => server.request({ do: "read", uri }));
  if (error) throw new Error(`${file.name}: ${error}`);
  if (shownText(text).length > MOST_TEXT) throw new Error(tooLarge);
  return { name: file.name, text, encoding };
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

export interface Opening {
  project: Project;
  /** It has all of the present project, unchanged, and only adds to it. */
  onlyAdds: boolean;
  /** Which files that were open already it makes use of. It may be empty. */
  news: string;
}

/** A browser doesn't tell where a file was, so a base is put where its variant looks for it. */
function placeBases(files: SourceFile[]): SourceFile[] {
  const placed = files.map((file) => ({ ...file }));
  for (let depth = 0; depth < placed.length; depth++) {
    for (const file of placed) file.name = pathIn(placed, baseName(file.name)) ?? file.name;
  }
  const rank = ({ name }: SourceFile): number => (isList(name) ? 2 : pathIn(placed, baseName(name)) ? 1 : 0);
  return placed.toSorted((a, b) => rank(a) - rank(b));
}

/**
 * Lists of names join the present project. So do its own files, and their bases and variants, but a
 * built-in example is none of its own. Any other file begins a new project, which keeps each list
 * that isn't named as a graph that is closed. A file that none of the others builds on comes first.
 */
export async function openFiles(server: Server, picked: File[], present: Project): Promise<Opening> {
  if (picked.length > MOST_FILES) throw new Error(`Open up to ${String(MOST_FILES)} files at once.`);
  const opened: SourceFile[] = [];
  for (const file of picked) opened.push(await readText(server, file));
  const graphs = opened.filter(({ name }) => !isList(name));
  const own = present.files.filter((file) => graphs.length === 0 || !isBuiltIn(file));
  const isRelated = (file: SourceFile): boolean =>
    !!pathIn(own, file.name) ||
    own.some(({ name }) => baseName(name) === file.name || pathIn([file], baseName(name)));
  const joins = graphs.every(isRelated);
  const isSharedList = (list: string): boolean =>
    isList(list) && !own.some(({ name }) => !isList(name) && stemOf(name) === stemOf(list));
  const kept = own.filter(
    ({ name }) => (joins || isSharedList(name)) && !opened.some((other) => other.name === baseName(name)),
  );
  const files = placeBases([...graphs, ...kept, ...opened.filter(({ name }) => isList(name))]);
  if (files.length > MOST_FILES)
    throw new Error(`The playground holds up to ${String(MOST_FILES)} files at once.`);
  if (files.every(({ name }) => isList(name))) throw new Error("Open a graph file too.");

  const stays = (file: SourceFile): boolean =>
    files.some((other) =>
      isSameFile({ ...other, name: baseName(other.name) }, { ...file, name: baseName(file.name) }),
    );
  const list = listInUse(files)?.name;
  const used = kept.filter(({ name }) => name === list || pathIn(graphs, baseName(name)));
  const isAsOpened = present.isAsOpened === true || kept.every(isBuiltIn);
  return {
    project: { files, setup: joins ? present.setup : newSetup(), isAsOpened },
    onlyAdds: joins && present.files.every(stays),
    news: used.length > 0 ? `It uses what was open already: ${used.map(({ name }) => name).join(", ")}.` : "",
  };
}
