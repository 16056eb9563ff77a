// An edit of several files, such as a rename, is undone and redone in all of them or in none.

import { invertedEffects, isolateHistory, redo, undo } from "@codemirror/commands";
import { StateEffect, type Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

import type { Changes, Position } from "../pane/protocol";

/** Marks each part of one edit, with the editors of all its parts. */
const sharedEdit = StateEffect.define<EditorView[]>();

/** Keeps those marks in an editor's history. */
export const sharedHistory = invertedEffects.of(({ effects }) => effects.filter((it) => it.is(sharedEdit)));

const groupOf = (transaction: Transaction | undefined): EditorView[] | undefined =>
  transaction?.effects.find((effect): effect is StateEffect<EditorView[]> => effect.is(sharedEdit))?.value;

export function editTogether(edits: Map<EditorView, Changes[string]>): void {
  const group = [...edits.keys()];
  for (const [view, ofView] of edits) {
    const offset = ({ line, character }: Position): number => view.state.doc.line(line + 1).from + character;
    view.dispatch({
      changes: ofView.map(({ range, newText }) => ({
        from: offset(range.start),
        to: offset(range.end),
        insert: newText,
      })),
      effects: sharedEdit.of(group),
      annotations: isolateHistory.of("full"),
    });
  }
}

/**
 * Updates the view, and for an undo or a redo of a shared edit, the others too. If one of those has
 * been edited since, it changes nothing and returns that one.
 */
export function updateTogether(
  view: EditorView,
  transactions: readonly Transaction[],
): EditorView | undefined {
  const [first] = transactions;
  const command = first?.isUserEvent("undo") ? undo : first?.isUserEvent("redo") ? redo : undefined;
  const group = groupOf(first);
  const updates = new Map([[view, transactions]]);
  for (const other of command ? (group ?? []) : []) {
    if (other === view || !other.dom.isConnected) continue;
    command?.({ state: other.state, dispatch: (next) => updates.set(other, [next]) });
    if (groupOf(updates.get(other)?.[0]) !== group) return other;
  }
  for (const [each, own] of updates) each.update(own);
  return undefined;
}
