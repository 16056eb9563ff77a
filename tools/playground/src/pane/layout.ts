// Lays diagrams out in a worker, as a large one takes seconds.

import source from "./layout.worker.ts?source";

/** Begins the rest of a line that has been broken. */
export const CONTINUED = "\u00a0";

/** Breaks long lines and lets the arrows run down, as a pane is far narrower than a page. */
function narrow(dot: string): string {
  const wrap = (line: string): string => line.replace(/(?=.{22})(.{8,20}|\S{21,}) /g, `$1\\n${CONTINUED}`);
  return dot
    .replace("rankdir=LR", "rankdir=TB, ranksep=0.15, nodesep=0.2, fontsize=12")
    .replace("node [", 'node [fontsize=12, height=0.3, margin="0.08,0.04", ')
    .replace("fontsize=10]", "fontsize=11, arrowsize=0.7]")
    .replace(/", shape=hexagon, style=dashed]$/gm, '", style=dashed]')
    .replace(/"(?:[^"\\]|\\.)*"/g, (text) => text.replace(/(?:[^\\]|\\[^n])+|\\n/g, wrap));
}

/** Graphviz lets the labels of neighbouring arrows touch, so that they read as one. */
function separateLabels(dot: string): string {
  return dot.replace(/^( *\w+ -> \w+ \[.*?label="(?:[^"\\]|\\.)*)"/gm, '$1\u00a0\u00a0\u00a0"');
}

export class Layout {
  private readonly address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  private worker: Worker | undefined;
  private isBusy = false;

  /** `done` gets the SVG, or null. It is never called if another layout is asked for first. */
  run(dot: string, done: (svg: string | null) => void): void {
    this.cancel();
    this.isBusy = true;
    this.worker ??= new Worker(this.address);
    this.worker.onmessage = ({ data }: MessageEvent<string | null>) => {
      // Graphviz may not work again once it has failed.
      if (data === null) this.cancel();
      this.isBusy = false;
      done(data);
    };
    this.worker.postMessage(separateLabels(narrow(dot)));
  }

  cancel(): void {
    if (!this.isBusy) return;
    this.worker?.terminate();
    this.worker = undefined;
    this.isBusy = false;
  }
}
