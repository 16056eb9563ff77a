// Colours a graph file with the extension's own grammar.

import { RangeSetBuilder } from "@codemirror/state";
import {
  Decoration,
  ViewPlugin,
  type DecorationSet,
  type EditorView,
  type ViewUpdate,
} from "@codemirror/view";
import { createHighlighterCoreSync, type LanguageRegistration } from "@shikijs/core";
import { createJavaScriptRegexEngine } from "@shikijs/engine-javascript";

import grammar from "../../../vscode/syntaxes/stance.tmLanguage.json";

const COLOURS = {
  comment: "--faint",
  "keyword.control, keyword.operator.arrow, storage": "--keyword",
  "entity.name.type": "--state",
  "entity.name.function": "--call",
  "string, constant.numeric": "--literal",
};

const highlighter = createHighlighterCoreSync({
  engine: createJavaScriptRegexEngine(),
  langs: [{ ...grammar, name: "stance" } as LanguageRegistration],
  themes: [
    {
      name: "page",
      fg: "var(--text)",
      settings: Object.entries(COLOURS).map(([scope, colour]) => ({
        scope,
        settings: { foreground: `var(${colour})` },
      })),
    },
  ],
});

/** Only the lines in sight. Nothing in the grammar spans lines. */
function colour(view: EditorView): DecorationSet {
  const marks = new RangeSetBuilder<Decoration>();
  const start = view.state.doc.lineAt(view.viewport.from).from;
  const text = view.state.sliceDoc(start, view.viewport.to);
  for (const token of highlighter
    .codeToTokensBase(text, { lang: "stance", theme: "page", tokenizeMaxLineLength: 1000 })
    .flat()) {
    const from = start + token.offset;
    if (token.content && token.color)
      marks.add(
        from,
        from + token.content.length,
        Decoration.mark({ attributes: { style: `color: ${token.color}` } }),
      );
  }
  return marks.finish();
}

export const highlighting = ViewPlugin.define(
  (view) => ({
    decorations: colour(view),
    update(update: ViewUpdate): void {
      if (update.docChanged || update.viewportChanged) this.decorations = colour(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
