// What an editor's keys and buttons do, beyond typing.

import {
  acceptCompletion,
  completionStatus,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { LSPPlugin } from "@codemirror/lsp-client";
import { showDialog, type EditorView } from "@codemirror/view";

import type { Changes, Position } from "../pane/protocol";

/** Asks the server about the editor's file, as it is now. Null for a file that the server doesn't have. */
export async function ask<T>(view: EditorView, feature: string, more: object): Promise<T | null> {
  const plugin = LSPPlugin.get(view);
  if (!plugin) return null;
  plugin.client.sync();
  return plugin.client.request(`textDocument/${feature}`, { textDocument: { uri: plugin.uri }, ...more });
}

/** No completion is chosen until the user chooses, so that Enter only ends the line. Tab takes the first. */
export function takeCompletion(view: EditorView): boolean {
  if (completionStatus(view.state) !== "active") return false;
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  acceptCompletion(view);
  return true;
}

/** Asks for a new name for the one at the cursor. Throws with a message if it can't be renamed. */
export async function askToRename(view: EditorView): Promise<Changes> {
  const position = LSPPlugin.get(view)?.toPosition(view.state.selection.main.from);
  const range = await ask<{ start: Position; end: Position }>(view, "prepareRename", { position });
  if (!range)
    throw new Error("To rename a state, a constant, a variable or a template, first click its name.");
  const name = view.state.doc
    .line(range.start.line + 1)
    .text.slice(range.start.character, range.end.character);
  const before = view.state.doc;
  const { close, result } = showDialog(view, {
    label: "New name",
    input: { name: "name", value: name },
    focus: true,
    submitLabel: "Rename",
    top: true,
  });
  const form = await result;
  view.dispatch({ effects: close });
  if (!form) return {};
  if (view.state.doc !== before)
    throw new Error("The file has been edited meanwhile, so nothing was renamed.");
  const newName = new FormData(form).get("name");
  return (await ask<{ changes: Changes }>(view, "rename", { position, newName }))?.changes ?? {};
}
