// The menu's examples. All but the first two are the files of the C++ examples.

import boss from "../../../../examples/arena/boss.fsm";
import duelist from "../../../../examples/arena/boss_duelist.fsm";
import enemy from "../../../../examples/arena/enemy.fsm";
import player from "../../../../examples/player/player.fsm";
import guard from "../../examples/guard.fsm";
import turret from "../../examples/turret.fsm";
import { newSetup } from "../pane/run";
import type { SourceFile } from "../pane/protocol";
import { isSameFile, type Project } from "./project";

function project(files: Record<string, string>): Project {
  return {
    files: Object.entries(files).map(([name, text]) => ({ name, text })),
    setup: newSetup(),
  };
}

export const FIRST_EXAMPLE = project({ "guard.fsm": guard });

export const EXAMPLES = new Map([
  ["A guard", FIRST_EXAMPLE],
  ["A turret, with variables", project({ "turret.fsm": turret })],
  ["An enemy, with nested states", project({ "enemy.fsm": enemy })],
  ["A player, with regions", project({ "player.fsm": player })],
  ["A boss", project({ "boss.fsm": boss })],
  ["A variant of the boss", project({ "boss_duelist.fsm": duelist, "boss.fsm": boss })],
  ["A new file", project({ "new.fsm": "[Idle]\n" })],
]);

export const isBuiltIn = (file: SourceFile): boolean =>
  [...EXAMPLES.values()].some(({ files }) => files.some((other) => isSameFile(other, file)));
