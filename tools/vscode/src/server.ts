// The language server's process. The editor talks to it over Node.js's own channel.

import { startServer } from "../../playground/src/server/wasm";
import { disk } from "./disk";

const server = startServer(disk, (message) => process.send?.(JSON.parse(message)));

process.on("message", (message) => {
  void server.then((receive) => {
    const code = receive(JSON.stringify(message));
    if (code !== undefined) process.exit(code);
  });
});
