// The disk, for a server that thinks in POSIX paths on every platform.

import { closeSync, fstatSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";

import { MOST_BYTES_READ } from "../../playground/src/server/limits";
import type { Disk } from "../../playground/src/server/wasm";
import { nativePath } from "./paths";

function orElse<T>(otherwise: T, attempt: () => T): T {
  try {
    return attempt();
  } catch {
    return otherwise;
  }
}

function read(path: string): Uint8Array | undefined {
  // Opening a pipe would wait for ever.
  if (!statSync(path).isFile()) return undefined;
  const file = openSync(path, "r");
  try {
    const bytes = new Uint8Array(Math.min(fstatSync(file).size, MOST_BYTES_READ));
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

function list(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).map((entry) => {
    const isFolder = entry.isSymbolicLink()
      ? orElse(false, () => statSync(folder + entry.name).isDirectory())
      : entry.isDirectory();
    return isFolder ? `${entry.name}/` : entry.name;
  });
}

export const disk: Disk = {
  read: (path) => orElse(undefined, () => read(nativePath(path))),
  list: (folder) => orElse([], () => list(nativePath(folder))),
  realPath: (path) => orElse(path, () => realpathSync(nativePath(path))),
};
