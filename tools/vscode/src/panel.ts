// A panel beside the editor, which plays one graph file as it is edited, or follows a trace as it is written.

import { unwatchFile, watchFile } from "node:fs";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import type { Changes, Place, Reply, Request, Setup, SourceFile } from "../../playground/src/pane/protocol";
import type { FromPane, ToPane } from "./messages";

/** Milliseconds without a key before an edit takes effect. */
const PAUSE_BEFORE_RELOAD = 250;
/** Milliseconds between looks at a trace. The editor's own watcher leaves out folders such as `build`. */
const TRACE_POLL = 200;
/** For the read-only files inside a trace. */
const TRACE_SCHEME = "stance-trace";

const fileName = (uri: vscode.Uri): string => uri.path.replace(/.*\//, "");

function page(webview: vscode.Webview, out: vscode.Uri): string {
  const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(out, name)).toString();
  const own = webview.cspSource;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${own} 'wasm-unsafe-eval'; worker-src blob:; font-src data:; style-src ${own} 'unsafe-inline'">
<link rel="stylesheet" href="${address("webview.css")}">
<script src="${address("webview.js")}" defer></script>`;
}

export class PlayPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: { uri: vscode.Uri; isTrace: boolean } | undefined;
  private traceFiles: SourceFile[] = [];
  /** The editor keeps a document's text by its URI, so each trace's files get new ones. */
  private traceCount = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private traceWatcher: vscode.Disposable | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly client: LanguageClient,
  ) {
    const files = vscode.workspace.createFileSystemWatcher("**/*.{names,fsm}");
    const reloadSoon = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        this.tell({ kind: "edit" });
      }, PAUSE_BEFORE_RELOAD);
    };
    this.listeners = [
      files,
      files.onDidChange(reloadSoon),
      files.onDidCreate(reloadSoon),
      files.onDidDelete(reloadSoon),
      // Any graph file may be a base of the one that plays.
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.languageId === "stance") reloadSoon();
      }),
      vscode.workspace.registerTextDocumentContentProvider(TRACE_SCHEME, {
        provideTextDocumentContent: ({ path }) => this.traceFiles.find(({ name }) => name === path)?.text,
      }),
    ];
  }

  show(uri: vscode.Uri, isTrace: boolean): void {
    const isRunning = !isTrace && uri.toString() === this.shown?.uri.toString();
    this.shown = { uri, isTrace };
    this.traceWatcher?.dispose();
    if (isTrace) this.watchTrace(uri);
    if (!this.panel) this.panel = this.makePanel();
    else if (!isRunning) this.open();
    this.panel.title = isTrace ? fileName(uri) : `Play ${fileName(uri)}`;
    this.panel.reveal(undefined, true);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.panel?.dispose();
    for (const listener of this.listeners) listener.dispose();
  }

  private makePanel(): vscode.WebviewPanel {
    const out = vscode.Uri.joinPath(this.context.extensionUri, "out");
    const panel = vscode.window.createWebviewPanel(
      "stance.play",
      "Play",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [out] },
    );
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.traceWatcher?.dispose();
    });
    panel.webview.onDidReceiveMessage((message: FromPane) => {
      this.hear(message).catch((error: unknown) => vscode.window.showErrorMessage(String(error)));
    });
    panel.webview.html = page(panel.webview, out);
    return panel;
  }

  private watchTrace(uri: vscode.Uri): void {
    const listener = (): void => {
      this.tell({ kind: "rewritten", uri: uri.toString() });
    };
    watchFile(uri.fsPath, { interval: TRACE_POLL, persistent: false }, listener);
    this.traceWatcher = new vscode.Disposable(() => {
      unwatchFile(uri.fsPath, listener);
    });
  }

  private tell(message: ToPane): void {
    void this.panel?.webview.postMessage(message);
  }

  private open(): void {
    if (!this.shown) return;
    const uri = this.shown.uri.toString();
    this.tell(
      this.shown.isTrace
        ? { kind: "trace", uri }
        : { kind: "open", uri, setup: this.context.workspaceState.get<Setup>(uri) },
    );
  }

  private async hear(message: FromPane): Promise<void> {
    if (message.kind === "ready") this.open();
    else if (message.kind === "request") await this.answer(message.id, message.request);
    else if (message.kind === "reveal") await this.reveal(message.place);
    else if (message.kind === "changes") await this.applyChanges(message.changes);
    else if (message.kind === "script") await this.saveScript(message.text);
    else if (this.shown) await this.context.workspaceState.update(this.shown.uri.toString(), message.setup);
  }

  private async answer(id: number, request: Request): Promise<void> {
    try {
      const reply = await this.client.sendRequest<Reply>("stance/play", request);
      if (reply.files && reply.files[0]?.text !== this.traceFiles[0]?.text)
        [this.traceFiles, this.traceCount] = [reply.files, this.traceCount + 1];
      this.tell({ kind: "reply", id, reply });
    } catch (error) {
      this.tell({ kind: "failure", id, message: String(error) });
    }
  }

  private async reveal({ uri, line }: Place): Promise<void> {
    const target = this.shown?.isTrace
      ? vscode.Uri.from({ scheme: TRACE_SCHEME, path: uri, query: String(this.traceCount) })
      : this.client.protocol2CodeConverter.asUri(uri);
    const document = await vscode.workspace.openTextDocument(target);
    const open = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
    const { start } = document.lineAt(Math.min(line, document.lineCount) - 1).range;
    await vscode.window.showTextDocument(document, {
      viewColumn: open?.viewColumn ?? vscode.ViewColumn.One,
      selection: new vscode.Range(start, start),
      preserveFocus: true,
    });
  }

  private async applyChanges(changes: Changes): Promise<void> {
    await vscode.workspace.applyEdit(await this.client.protocol2CodeConverter.asWorkspaceEdit({ changes }));
  }

  private async saveScript(text: string): Promise<void> {
    const graph = this.shown?.uri;
    const defaultUri =
      graph?.scheme === "file"
        ? graph.with({ path: `${graph.path.replace(/\.[^./]*$/, "")}.test` })
        : undefined;
    const target = await vscode.window.showSaveDialog({ defaultUri, title: "Save as test" });
    if (target) await vscode.workspace.fs.writeFile(target, Buffer.from(text));
  }
}
