// The list of errors and lints, each with the fixes that the server suggests.

import { forEachDiagnostic } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";

import type { Changes, Position } from "../pane/protocol";
import { ask } from "./commands";
import { button, report } from "./dom";

interface Fix {
  title: string;
  diagnostics: { message: string; range: { start: Position } }[];
  edit: { changes: Changes };
}

interface Listener {
  onPick(offset: number): void;
  onFix(changes: Changes): void;
}

/** Each begins with `prefix` and its line's number. The fixes are added when the server has answered. */
export function problemRows(view: EditorView, prefix: string, listener: Listener): HTMLElement[] {
  const { doc } = view.state;
  const rows = new Map<string, HTMLElement>();
  const keyOf = (line: number, message: string): string => `${prefix} ${String(line)}: ${message}`;
  forEachDiagnostic(view.state, ({ message, severity }, from) => {
    const text = keyOf(doc.lineAt(from).number, message);
    const row = Object.assign(document.createElement("div"), { className: severity });
    row.append(
      button(text, () => {
        listener.onPick(Math.min(from, view.state.doc.length));
      }),
    );
    rows.set(text, row);
  });

  async function addFixes(): Promise<void> {
    const range = { start: { line: 0, character: 0 }, end: { line: doc.lines, character: 0 } };
    for (const { title, diagnostics, edit } of (await ask<Fix[]>(view, "codeAction", { range })) ?? []) {
      const [{ message, range: place }] = diagnostics as [Fix["diagnostics"][number]];
      const row = rows.get(keyOf(place.start.line + 1, message));
      if (!row || row.querySelector(".fix")?.textContent === title) continue;
      const fix = (): void => {
        // After an edit its place may be wrong, and a new list is on its way.
        if (view.state.doc === doc) listener.onFix(edit.changes);
      };
      row.append(button(title, fix, "fix"));
    }
  }
  if (rows.size > 0) report(addFixes());
  return [...rows.values()];
}
