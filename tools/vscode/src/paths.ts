// On Windows, the WebAssembly server sees a drive as `/c:/`, and a share as `/server/share/`.

const isWindows = process.platform === "win32";

/** A path of the server's, as the system takes it. */
export function nativePath(path: string, onWindows = isWindows): string {
  if (!onWindows || !path.startsWith("/")) return path;
  return /^\/[a-z]:/i.test(path) ? path.slice(1) : path.replace(/^\/+/, "//");
}

/** A URI of the server's, as the editor takes it. */
export function nativeUri(uri: string, onWindows = isWindows): string {
  return onWindows ? uri.replace(/^file:\/\/\/(?![a-z](:|%3A))/i, "file://") : uri;
}
