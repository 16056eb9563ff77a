// The request `stance/play`, which tools/stance/play/session.cpp answers. Times are in seconds.

export type NameKind = "trigger" | "event" | "press" | "state event";

/** How a run begins. */
export interface Setup {
  /** For names that the file doesn't declare. A trigger can't be declared, so it is always here. */
  kinds: Record<string, NameKind>;
  values: Record<string, number>;
  seed: number;
  /** Ticks a second. With none, the file's. */
  rate?: number;
}

export type Request =
  /** Begin a run of a graph file, or carry the present one on under its new text. */
  | { do: "open" | "edit"; uri: string; setup: Setup }
  /** Show a trace, or go on with the one that is shown, as the game has written it again. */
  | { do: "trace"; uri: string; isAgain: boolean }
  /** Only decode a file's bytes. */
  | { do: "read"; uri: string }
  /** Only work out the `changes` that make the file say what a name is. */
  | { do: "declare"; uri: string; name: string; kind: NameKind }
  | { do: "restart"; setup: Setup }
  | { do: "tick"; count: number }
  | { do: "seek"; tick?: number; time?: number }
  | { do: "switch"; name: string; on: boolean }
  | { do: "set"; name: string; value: number }
  | { do: "rate"; value: number }
  | { do: "send" | "buffer"; name: string; data: Record<string, number> }
  /** `forget` is of what comes after the present moment. */
  | { do: "script" | "look" | "forget" | "close" };

/** The part of the timeline that is wanted. */
export interface Window {
  from: number;
  span: number;
}

export interface Reply {
  error?: string;
  /** Absent while nothing has loaded. */
  view?: View;
  chart?: Chart;
  conditions?: Condition[];
  /** The graph inside a trace, if it has one. */
  files?: SourceFile[];
  text?: string;
  encoding?: Encoding;
  changes?: Changes;
}

/** tools/stance/play/exact_text.hpp says how stray bytes stand in a text. */
export type Encoding = "utf-16le" | "utf-16be" | "stray bytes";

export interface SourceFile {
  name: string;
  /** With any byte-order mark, and its own line ends. */
  text: string;
  /** With none, UTF-8. */
  encoding?: Encoding;
}

/** Both count from 0, as in the Language Server Protocol. */
export interface Position {
  line: number;
  character: number;
}

/** Edits, by their file's URI. */
export type Changes = Record<string, { range: { start: Position; end: Position }; newText: string }[]>;

/** In a trace, `uri` is only the file's name. Lines count from 1. */
export interface Place {
  uri: string;
  line: number;
}

export interface Chart {
  /** By the number of each one's box. 0 is `[AnyState]`. */
  states: { name: string; parent: number; at: Place | null }[];
  /** Rule (1) of the diagram is the first. */
  rules: Place[];
  dot?: string;
  whyNoDot?: string;
}

/** A trigger or an event. `kinds` are what it may be said to be. */
export interface Condition {
  name: string;
  kind: NameKind;
  kinds: NameKind[];
  fields: string[];
}

export interface NamedNumber {
  name: string;
  value: number;
}

/** One region's part of the timeline. The row with no name is for what is outside any region. */
export interface Row {
  name: string;
  state: string;
  /** Each lasts until the next. One with no name is a gap. */
  states: { from: number; name: string }[];
  marks: { from: number; to: number; name: string }[];
}

/** One moment of a run. In a trace, each entry counts as a tick, and times are on the game's clock. */
export interface View {
  tick: number;
  time: number;
  lastTick: number;
  lastTime: number;
  /** Where the rows begin. */
  from: number;
  /** The innermost states. */
  active: number[];
  change: { from: number; to: number; rule: number | null } | null;
  rows: Row[];
  variables: NamedNumber[];
  live?: Live;
  /** A trace's, around this one. */
  entries?: { tick: number; time: number; text: string }[];
}

/** What only a run that is being played has. */
export interface Live {
  rate: number;
  switches: string[];
  values: NamedNumber[];
  /** One that hasn't begun, or whose range isn't drawn yet, has no length. */
  timers: { name: string; elapsed: number; length: number | null }[];
  rules: {
    section: string;
    text: string;
    rule: number | null;
    outcome: "fired" | "idle" | "blocked";
    why: string;
  }[];
  notes: string[];
}
