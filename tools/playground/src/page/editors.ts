// An editor for each file, and their tabs.

import { autocompletion } from "@codemirror/autocomplete";
import { lintGutter, setDiagnosticsEffect } from "@codemirror/lint";
import { jumpToDefinition } from "@codemirror/lsp-client";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, type ViewUpdate } from "@codemirror/view";
import { basicSetup } from "codemirror";

import type { Changes, Place, SourceFile } from "../pane/protocol";
import { exactText, shownText, STRAY_BYTE } from "./bytes";
import { askToRename, takeCompletion } from "./commands";
import { button, byId, report, showProblem } from "./dom";
import { highlighting } from "./highlighting";
import { problemRows } from "./problems";
import { baseName, isList, isSameFile, listInUse, MOST_TEXT, stemOf, uriOf } from "./project";
import type { Server } from "./server";
import { editTogether, sharedHistory, updateTogether } from "./shared-edits";

interface Listener {
  onEdit(): void;
  /** The user wants that file to be the one that plays, or that list to be the one in use. */
  onChoose(name: string): void;
}

interface Editor {
  name: string;
  /** As it was when the editor was made. */
  original: SourceFile;
  view: EditorView;
  holder: HTMLElement;
}

/** What depends on a file's name. */
const named = new Compartment();

function fileOf({ name, original, view }: Editor): SourceFile {
  return { ...original, name, text: exactText(view.state.doc.toString(), original.text) };
}

export class Editors {
  /** In the project's order. */
  private editors: Editor[] = [];
  private shown: Editor | undefined;
  private isReadOnly = false;

  constructor(
    private readonly server: Server,
    private readonly listener: Listener,
  ) {
    // For going to a definition or a reference.
    server.client.workspace.displayFile = (uri) => {
      const editor = this.find(uri);
      if (editor) this.show(editor);
      editor?.view.focus();
      return Promise.resolve(editor?.view ?? null);
    };
    byId("rename").onclick = () => this.shown && this.rename(this.shown.view);
    byId("definition").onclick = () => {
      this.shown?.view.focus();
      if (this.shown) jumpToDefinition(this.shown.view);
    };
  }

  /**
   * A file that is there already keeps its editor, with its history. A trace's files are read-only,
   * and the server isn't told of them.
   */
  setFiles(files: SourceFile[], isReadOnly: boolean, shownName = files[0]?.name): void {
    const kept = files.map((file) =>
      isReadOnly === this.isReadOnly ? this.editors.find((it) => isSameFile(fileOf(it), file)) : undefined,
    );
    for (const { view, holder } of this.editors.filter((editor) => !kept.includes(editor))) {
      view.destroy();
      holder.remove();
    }
    this.isReadOnly = isReadOnly;
    this.server.setList(files);
    this.editors = files.map((file, index) => kept[index] ?? this.makeEditor(file));
    byId("source").hidden = files.length === 0;
    byId("tools").hidden = isReadOnly;
    this.show(this.editors.find(({ name }) => name === shownName));
  }

  /** Call `setFiles` next. */
  nameShownFile(name: string): void {
    if (!this.shown) return;
    this.shown.name = name;
    this.shown.view.dispatch({ effects: named.reconfigure(this.extensionsFor(name)) });
  }

  files(): SourceFile[] {
    return this.editors.map(fileOf);
  }

  shownFile(): SourceFile | undefined {
    return this.shown && fileOf(this.shown);
  }

  /** Marks the line, and leaves the keyboard where it is. */
  reveal({ uri, line }: Place): void {
    const editor = this.find(uri);
    const doc = editor?.view.state.doc;
    if (editor && doc) this.goTo(editor, doc.line(Math.min(line, doc.lines)).from);
  }

  applyChanges(changes: Changes): void {
    const edits = new Map<EditorView, Changes[string]>();
    for (const [uri, ofFile] of Object.entries(changes)) {
      const editor = this.find(uri);
      if (editor) edits.set(editor.view, ofFile);
    }
    editTogether(edits);
  }

  /** The server sees a list of names in every folder. */
  private find(uri: string): Editor | undefined {
    return this.editors.find(({ name }) =>
      isList(name) ? baseName(name) === baseName(uri) : uriOf(name) === uri,
    );
  }

  private goTo(editor: Editor, anchor: number): void {
    this.show(editor);
    editor.view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 60 }),
    });
  }

  /** Always true, as for a key that has been handled. */
  private rename(view: EditorView): boolean {
    report(
      askToRename(view).then((changes) => {
        this.applyChanges(changes);
      }),
    );
    return true;
  }

  private extensionsFor(name: string): Extension {
    return [
      EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
      isList(name) ? [] : highlighting,
      isList(name) || this.isReadOnly ? [] : this.server.client.plugin(uriOf(name), "stance"),
    ];
  }

  private makeEditor(file: SourceFile): Editor {
    const holder = byId("editors").appendChild(document.createElement("div"));
    const extensions = [
      keymap.of([
        { key: "Tab", run: takeCompletion },
        { key: "F2", run: (view) => this.rename(view) },
      ]),
      autocompletion({ selectOnOpen: false }),
      basicSetup,
      sharedHistory,
      lintGutter(),
      file.encoding === "stray bytes" ? highlightSpecialChars({ addSpecialChars: STRAY_BYTE }) : [],
      EditorView.lineWrapping,
      EditorState.readOnly.of(this.isReadOnly),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      EditorState.changeFilter.of(({ newDoc }) => {
        if (newDoc.length <= MOST_TEXT) return true;
        showProblem("That would make the file larger than the playground's limit of 1 MiB.");
        return false;
      }),
      named.of(this.extensionsFor(file.name)),
      EditorView.updateListener.of((update) => {
        this.hear(editor, update);
      }),
    ];
    const view = new EditorView({
      doc: shownText(file.text),
      extensions,
      parent: holder,
      dispatchTransactions: (transactions, own) => {
        const edited = updateTogether(own, transactions);
        const name = this.editors.find((other) => other.view === edited)?.name;
        if (name === undefined) return;
        const advice = transactions[0]?.isUserEvent("undo") ? "Undo there first." : "So it can't be redone.";
        showProblem(`That edit changed ${name} too, which has been edited since. ${advice}`);
      },
    });
    const editor = { name: file.name, original: file, view, holder };
    return editor;
  }

  private hear({ name }: Editor, { docChanged, transactions }: ViewUpdate): void {
    if (docChanged && isList(name)) this.server.setList(this.files());
    if (docChanged) this.listener.onEdit();
    if (transactions.some(({ effects }) => effects.some((effect) => effect.is(setDiagnosticsEffect))))
      this.listProblems();
  }

  /** The text of the button that makes the file the one that counts. Empty if there is none. */
  private offerFor(editor: Editor): string {
    const [first] = this.editors;
    if (this.isReadOnly) return "Edit and play";
    if (!isList(editor.name)) return editor === first ? "" : "Play this file";
    const used = listInUse(this.editors);
    return editor === used || stemOf(used?.name ?? "") === stemOf(first?.name ?? "") ? "" : "Use this list";
  }

  private show(shown: Editor | undefined): void {
    const hadFocus = byId("tabs").contains(document.activeElement);
    this.shown = shown;
    const tabs = this.editors.map((editor) => {
      editor.holder.hidden = editor !== shown;
      const isUnused = isList(editor.name) && editor !== listInUse(this.editors);
      const tab = button(editor.name + (isUnused ? " (not in use)" : ""), () => {
        this.show(editor);
      });
      tab.setAttribute("aria-pressed", String(editor === shown));
      return tab;
    });
    if (shown && this.offerFor(shown)) {
      const choose = (): void => {
        this.listener.onChoose(shown.name);
      };
      tabs.push(button(this.offerFor(shown), choose, "offer"));
    }
    byId("tabs").replaceChildren(...tabs);
    if (hadFocus && shown) tabs[this.editors.indexOf(shown)]?.focus();
    this.listProblems();
  }

  private listProblems(): void {
    const rows = this.editors.flatMap((editor) =>
      problemRows(editor.view, editor === this.shown ? "Line" : `${editor.name}, line`, {
        onPick: (offset) => {
          this.goTo(editor, offset);
          editor.view.focus();
        },
        onFix: (changes) => {
          this.applyChanges(changes);
        },
      }),
    );
    byId("problems").replaceChildren(...rows);
  }
}
