// The playground's play pane, inside a webview.

import { mountPane } from "../../playground/src/pane/pane";
import type { Reply } from "../../playground/src/pane/protocol";
import { newSetup } from "../../playground/src/pane/run";
import type { FromPane, ToPane } from "./messages";

declare function acquireVsCodeApi(): { postMessage(message: FromPane): void };

const editor = acquireVsCodeApi();
const waiting = new Map<number, { resolve: (reply: Reply) => void; reject: (error: Error) => void }>();
let lastId = 0;

const run = mountPane(document.body.appendChild(document.createElement("main")), {
  request: (request) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      editor.postMessage({ kind: "request", id: lastId, request });
    }),
  reveal: (place) => {
    editor.postMessage({ kind: "reveal", place });
  },
  applyChanges: (changes) => {
    editor.postMessage({ kind: "changes", changes });
  },
  saveScript: (text) => {
    editor.postMessage({ kind: "script", text });
  },
  keepSetup: (setup) => {
    editor.postMessage({ kind: "setup", setup });
  },
});

addEventListener("message", ({ data }: MessageEvent<ToPane>) => {
  if (data.kind === "open") void run.open(data.uri, data.setup ?? newSetup());
  else if (data.kind === "trace") void run.close().then(() => run.followTrace(data.uri));
  else if (data.kind === "rewritten") void run.followTrace(data.uri);
  else if (data.kind === "edit") void run.edit();
  else if ("id" in data) {
    if (data.kind === "reply") waiting.get(data.id)?.resolve(data.reply);
    else waiting.get(data.id)?.reject(new Error(data.message));
    waiting.delete(data.id);
  }
});
editor.postMessage({ kind: "ready" });
