// Asks for a file's name.

import type { SourceFile } from "../pane/protocol";
import { isList, uriOf } from "./project";

/** Nothing if the user cancels. Throws with a message if the name won't do beside the `others`. */
export function askForName(question: string, present: string, others: SourceFile[]): string | undefined {
  const typed = prompt(question, present)?.trim().replaceAll("\\", "/");
  if (!typed) return undefined;
  const hasEnding = /\.(fsm|names|txt|ini)$/i.test(typed);
  const name = uriOf(hasEnding ? typed : typed + (isList(present) ? ".names" : ".fsm"));
  if (name.length > 255 || /[\p{Cc}:*?"<>|]/u.test(name))
    throw new Error("A file's name has up to 255 characters, and none of : * ? \" < > |");
  if (others.some((other) => uriOf(other.name).toLowerCase() === name.toLowerCase()))
    throw new Error(`${name} is open already.`);
  if (isList(name) && others.every((other) => isList(other.name)))
    throw new Error("That would leave no graph file to play.");
  return name;
}
