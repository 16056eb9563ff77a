// How the search reads both the manual and a query. VitePress sends each function's source to the
// browser, so neither may use anything outside itself.

/** `hit-stop` is also `hitstop`. */
export function tokenize(text: string): string[] {
  const joined = (text.match(/\p{L}+(-\p{L}+)+/gu) ?? []).map((word) => word.replaceAll("-", ""));
  return [...text.split(/[^\p{L}\p{N}]+/u), ...joined];
}

/** A word without its ending, and in place of another word for the same, the one that the manual uses. */
export function processTerm(term: string): string {
  const manualsWords: [RegExp, string][] = [
    [/^(de)?seriali[sz]|^persist|^savegame|^saving$|^save[sd]?$/, "save"],
    [/^setup$/, "install"],
    [/^multiplayer|^netcode|^replicat/, "network"],
    [/^hierarch|^substate/, "nest"],
    [/^orthogonal|^concurrent/, "parallel"],
    [/^hitlag|^hitpause/, "hitstop"],
    [/^timeout|^delay/, "wait"],
  ];
  const word = term.toLowerCase();
  return (
    manualsWords.find(([other]) => other.test(word))?.[1] ??
    word.replace(/(?<=.{4})(ations?|ing|ed|es|e|s)$/, "")
  );
}
