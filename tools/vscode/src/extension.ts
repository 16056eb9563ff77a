// Starts `stance lsp`, and offers the diagram.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { DiagramPanel } from "./diagram";

let client: LanguageClient | undefined;

async function startServer(namesWatcher: vscode.FileSystemWatcher): Promise<void> {
  await deactivate();
  const command = vscode.workspace.getConfiguration("stance").get("path", "stance");
  const started = new LanguageClient(
    "stance",
    "Stance",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "stance" }], synchronize: { fileEvents: namesWatcher } },
  );
  try {
    await started.start();
    client = started;
  } catch {
    void vscode.window.showErrorMessage(`'${command} lsp' didn't start. Set stance.path to the stance command's full path.`);
  }
}

/** The file's diagram in Graphviz's language, unsaved edits included. */
async function requestDot(document: vscode.TextDocument): Promise<string> {
  if (!client) throw new Error("The stance command isn't running. Check the setting stance.path.");
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  return (await client.sendRequest<{ dot: string }>("stance/diagram", { textDocument })).dot;
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{names,fsm}");
  const diagram = new DiagramPanel(requestDot);
  context.subscriptions.push(
    watcher,
    diagram,
    vscode.commands.registerTextEditorCommand("stance.showDiagram", (editor) => {
      diagram.show(editor.document);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("stance.path")) await startServer(watcher);
    }),
  );
  await startServer(watcher);
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  await running?.stop();
}
