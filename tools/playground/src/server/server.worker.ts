// The language server, with the page's files as its disk. A string is one of the protocol's
// messages, and a Map is what the disk holds from then on.

import { startServer } from "./wasm";

let files = new Map<string, Uint8Array>();
const server = startServer(
  {
    read: (path) => files.get(path),
    list: (folder) =>
      [...files.keys()]
        .filter((path) => path.replace(/[^/]*$/, "") === folder)
        .map((path) => path.slice(folder.length)),
    realPath: (path) => path,
  },
  (message) => {
    postMessage(message);
  },
);

onmessage = ({ data }: MessageEvent<string | Map<string, Uint8Array>>) => {
  server
    .then((receive) => {
      if (typeof data === "string") receive(data);
      else files = data;
    })
    .catch(reportError);
};
