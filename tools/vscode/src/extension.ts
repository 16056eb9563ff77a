// Starts the language server that is inside the extension, and offers the play pane.

import * as vscode from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";

import { PlayPanel } from "./panel";
import { nativeUri } from "./paths";

/** An old version of a file, as from `git:`, would be checked against today's bases and names. */
const SCHEMES = ["file", "untitled"];

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  client = new LanguageClient(
    "stance",
    "Stance",
    { module: context.asAbsolutePath("out/server.js"), transport: TransportKind.ipc },
    {
      documentSelector: SCHEMES.map((scheme) => ({ language: "stance", scheme })),
      uriConverters: {
        code2Protocol: (uri) => uri.toString(),
        protocol2Code: (uri) => vscode.Uri.parse(nativeUri(uri)),
      },
    },
  );
  const panel = new PlayPanel(context, client);
  context.subscriptions.push(
    panel,
    vscode.commands.registerCommand("stance.showDiagram", (clicked?: vscode.Uri) => {
      const uri = clicked ?? vscode.window.activeTextEditor?.document.uri;
      if (uri && SCHEMES.includes(uri.scheme)) panel.show(uri, false);
    }),
    vscode.commands.registerCommand("stance.openTrace", async (clicked?: vscode.Uri) => {
      const uri = clicked ?? (await vscode.window.showOpenDialog({ filters: { Traces: ["trace"] } }))?.[0];
      if (uri) panel.show(uri, true);
    }),
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
