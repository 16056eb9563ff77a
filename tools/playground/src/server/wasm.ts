// Starts the WebAssembly language server. tools/wasm/module.cpp is the other half.

import createModule from "stance:wasm-loader";
import wasmBinary from "stance:wasm";

/** tools/stance/lsp/disk.hpp describes these. */
export interface Disk {
  read(path: string): Uint8Array | undefined;
  list(folder: string): string[];
  realPath(path: string): string;
}

/** Takes one message's JSON, and returns the exit code once there is one. */
export type Receive = (message: string) => number | undefined;

/** `send` gets the JSON of each of the server's own messages. */
export async function startServer(disk: Disk, send: (message: string) => void): Promise<Receive> {
  return (await createModule({ wasmBinary, locateFile: String, disk, send })).receive;
}
