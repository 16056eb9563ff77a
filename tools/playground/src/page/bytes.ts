// A file as an editor shows it, and as it is saved. tools/stance/play/exact_text.hpp reads one.

import type { SourceFile } from "../pane/protocol";

const MARK = "\ufeff";
/** Each stands for the byte in its lower half, in a file whose encoding is "stray bytes". */
export const STRAY_BYTE = /[\uf780-\uf7ff]/;

/** With no byte-order mark, and `\n` at each line's end. */
export const shownText = (text: string): string => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");

/** What was `shown` of the `original`, with that one's byte-order mark and first line end. */
export function exactText(shown: string, original: string): string {
  if (shown === shownText(original)) return original;
  const lineEnd = /\r\n?|\n/.exec(original)?.[0] ?? "\n";
  return (original.startsWith(MARK) ? MARK : "") + shown.replaceAll("\n", lineEnd);
}

export function bytesOf({ text, encoding }: SourceFile): Blob {
  if (encoding === undefined) return new Blob([text]);
  if (encoding === "stray bytes") {
    const parts = text.split(new RegExp(`(${STRAY_BYTE.source})`));
    return new Blob(parts.map((part, index) => (index % 2 ? Uint8Array.of(part.charCodeAt(0)) : part)));
  }
  const units = new DataView(new ArrayBuffer(2 * text.length));
  for (let i = 0; i < text.length; i++) units.setUint16(2 * i, text.charCodeAt(i), encoding === "utf-16le");
  return new Blob([units]);
}
