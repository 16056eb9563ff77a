// A panel beside the editor, which draws the active graph file as it is edited.

import { instance } from "@viz-js/viz";
import * as vscode from "vscode";

const PAUSE_BEFORE_DRAWING_MS = 200;

function page(body: string): string {
  return `<!DOCTYPE html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body { background: white; color: black; padding: 8px } svg { max-width: 100%; height: auto }</style>
<body>${body}</body>`;
}

export class DiagramPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private document: vscode.TextDocument | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly requestDot: (document: vscode.TextDocument) => Promise<string>) {
    this.listeners = [
      // Any graph file may be a base of the one that is shown.
      vscode.workspace.onDidChangeTextDocument((change) => {
        if (change.document.languageId === "stance") this.drawSoon();
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor?.document.languageId !== "stance") return;
        this.document = editor.document;
        this.drawSoon();
      }),
    ];
  }

  show(document: vscode.TextDocument): void {
    this.document = document;
    if (!this.panel) {
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.panel = vscode.window.createWebviewPanel("stance.diagram", "Diagram", place);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.panel.reveal(undefined, true);
    this.drawSoon();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.panel?.dispose();
    for (const listener of this.listeners) listener.dispose();
  }

  private drawSoon(): void {
    clearTimeout(this.timer);
    if (this.panel) this.timer = setTimeout(() => void this.draw(), PAUSE_BEFORE_DRAWING_MS);
  }

  private async draw(): Promise<void> {
    if (!this.document) return;
    let body: string;
    try {
      // A panel beside the editor is tall, so the arrows run down it.
      const dot = (await this.requestDot(this.document)).replace("rankdir=LR", "rankdir=TB");
      body = (await instance()).renderString(dot, { format: "svg" });
    } catch (error) {
      body = String(error).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    }
    if (this.panel) this.panel.webview.html = page(body);
  }
}
