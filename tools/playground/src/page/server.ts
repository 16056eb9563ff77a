// The page's connection to the language server, which runs in a worker.

import { LSPClient, languageServerExtensions } from "@codemirror/lsp-client";

import type { Reply, Request, SourceFile } from "../pane/protocol";
import source from "../server/server.worker.ts?source";
import { baseName, listInUse, uriOf } from "./project";

const OPENED = "/opened";

export class Server {
  readonly client = new LSPClient({
    timeout: 60_000,
    initializationOptions: { hasDisk: false },
    extensions: [
      ...languageServerExtensions(),
      // Markdown would let a file's text become HTML.
      { clientCapabilities: { textDocument: { hover: { contentFormat: "plaintext" } } } },
    ],
  });
  private readonly worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  private disk = new Map<string, Uint8Array>();

  constructor(onCrash: () => void) {
    this.worker.onerror = onCrash;
    this.client.connect({
      send: (message) => {
        this.worker.postMessage(message);
      },
      subscribe: (handler) => {
        this.worker.onmessage = ({ data }: MessageEvent<string>) => {
          handler(data);
        };
      },
      unsubscribe: () => {
        this.worker.onmessage = null;
      },
    });
  }

  request(request: Request): Promise<Reply> {
    this.client.sync();
    return this.client.request<Request, Reply>("stance/play", request);
  }

  /** Graph files reach the server through their editors. It finds the list of names beside each. */
  setList(files: SourceFile[]): void {
    const list = listInUse(files);
    const bytes = new TextEncoder().encode(list?.text);
    this.disk = new Map(
      list ? files.map(({ name }) => [uriOf(name).replace(/[^/]*$/, "") + baseName(list.name), bytes]) : [],
    );
    this.worker.postMessage(this.disk);
    this.client.notification("workspace/didChangeWatchedFiles", { changes: [] });
  }

  /** Lets `use` name the bytes in a request. */
  async withBytes<T>(bytes: Uint8Array, use: (uri: string) => Promise<T>): Promise<T> {
    this.worker.postMessage(new Map(this.disk).set(OPENED, bytes));
    try {
      return await use(`file://${OPENED}`);
    } finally {
      this.worker.postMessage(this.disk);
    }
  }
}
