// An editor for each file, their tabs, and the list of errors and lints.

import { acceptCompletion } from "@codemirror/autocomplete";
import { forEachDiagnostic, lintGutter, setDiagnosticsEffect } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";

import type { Place, SourceFile } from "../pane/protocol";
import { button, byId } from "./dom";
import { highlighting } from "./highlighting";
import { MOST_TEXT, uriOf } from "./project";
import type { Server } from "./server";

export const isList = (name: string): boolean => name.toLowerCase().endsWith(".names");

interface Listener {
  onEdit(): void;
  /** The user wants that file to be the one that plays. */
  onPlay(name: string): void;
  onTooLong(): void;
}

export class Editors {
  /** By name, in the project's order. */
  private views = new Map<string, { view: EditorView; holder: HTMLElement }>();
  private shown = "";
  private isReadOnly = false;

  constructor(
    private readonly server: Server,
    private readonly listener: Listener,
  ) {}

  /** A trace's files are read-only, and the server isn't told of them. */
  setFiles(files: SourceFile[], isReadOnly: boolean): void {
    for (const { view } of this.views.values()) view.destroy();
    byId("editors").replaceChildren();
    this.isReadOnly = isReadOnly;
    this.server.setLists(files.filter((file) => isList(file.name)));
    this.views = new Map(files.map((file) => [file.name, this.makeEditor(file)]));
    byId("source").hidden = files.length === 0;
    this.show(files[0]?.name ?? "");
  }

  files(): SourceFile[] {
    return [...this.views].map(([name, { view }]) => ({ name, text: view.state.doc.toString() }));
  }

  shownFile(): SourceFile | undefined {
    return this.files().find((file) => file.name === this.shown);
  }

  /** Selects the line. */
  reveal({ uri, line }: Place): void {
    const [name, found] = [...this.views].find(([other]) => other === uri || uriOf(other) === uri) ?? [];
    if (name === undefined || !found) return;
    const { from, to } = found.view.state.doc.line(Math.min(line, found.view.state.doc.lines));
    this.select(name, from, to);
  }

  private select(name: string, anchor: number, head: number): void {
    this.show(name);
    const view = this.views.get(name)?.view;
    view?.dispatch({
      selection: { anchor, head },
      effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 60 }),
    });
    view?.focus();
  }

  private makeEditor({ name, text }: SourceFile): { view: EditorView; holder: HTMLElement } {
    const holder = byId("editors").appendChild(document.createElement("div"));
    const extensions = [
      keymap.of([{ key: "Tab", run: acceptCompletion }]),
      basicSetup,
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
      EditorState.readOnly.of(this.isReadOnly),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      EditorState.changeFilter.of(({ newDoc }) => {
        if (newDoc.length > MOST_TEXT) this.listener.onTooLong();
        return newDoc.length <= MOST_TEXT;
      }),
      isList(name) ? [] : highlighting,
      isList(name) || this.isReadOnly ? [] : this.server.client.plugin(uriOf(name), "stance"),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged && isList(name))
          this.server.setLists(this.files().filter((file) => isList(file.name)));
        if (docChanged) this.listener.onEdit();
        if (transactions.some(({ effects }) => effects.some((effect) => effect.is(setDiagnosticsEffect))))
          this.listProblems();
      }),
    ];
    return { view: new EditorView({ doc: text, extensions, parent: holder }), holder };
  }

  private show(shown: string): void {
    const hadFocus = byId("tabs").contains(document.activeElement);
    this.shown = shown;
    const tabs = [...this.views].map(([name, { holder }]) => {
      holder.hidden = name !== shown;
      const tab = button(name, () => {
        this.show(name);
      });
      tab.setAttribute("aria-pressed", String(name === shown));
      return tab;
    });
    if (this.isReadOnly || (shown !== [...this.views.keys()][0] && !isList(shown))) {
      tabs.push(
        button(
          this.isReadOnly ? "Edit and play" : "Play this file",
          () => {
            this.listener.onPlay(shown);
          },
          "offer",
        ),
      );
    }
    byId("tabs").replaceChildren(...tabs);
    if (hadFocus) tabs[[...this.views.keys()].indexOf(shown)]?.focus();
    this.listProblems();
  }

  private listProblems(): void {
    const rows: HTMLElement[] = [];
    for (const [name, { view }] of this.views) {
      forEachDiagnostic(view.state, ({ message, severity }, from, to) => {
        const where = `${name === this.shown ? "Line" : `${name}, line`} ${String(view.state.doc.lineAt(from).number)}`;
        const select = (): void => {
          this.select(name, Math.min(from, view.state.doc.length), Math.min(to, view.state.doc.length));
        };
        rows.push(button(`${where}: ${message}`, select, severity));
      });
    }
    byId("problems").replaceChildren(...rows);
  }
}
