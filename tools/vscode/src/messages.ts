// What the extension and its webview say to each other.

import type { Changes, Place, Reply, Request, Setup, Window } from "../../playground/src/pane/protocol";

export type ToPane =
  | { kind: "open"; uri: string; setup?: Setup }
  | { kind: "trace" | "rewritten"; uri: string }
  | { kind: "edit" }
  | { kind: "reply"; id: number; reply: Reply }
  | { kind: "failure"; id: number; message: string };

export type FromPane =
  | { kind: "ready" }
  | { kind: "request"; id: number; request: Request & Window }
  | { kind: "reveal"; place: Place }
  | { kind: "changes"; changes: Changes }
  | { kind: "script"; text: string }
  | { kind: "setup"; setup: Setup };
