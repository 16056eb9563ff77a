// Each region's states, with its actions beneath them. Dragging along it goes to that moment.

import type { JSX, TargetedPointerEvent } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { shortName } from "./format";
import type { Chart, Row, View } from "./protocol";

// Pixels. style.css gives a row's label the same height.
const AXIS = 18,
  ROW = 50,
  BAR = 20,
  LANE = 13;

interface Props {
  chart: Chart | undefined;
  view: View;
  span: number;
  onSeek: (time: number) => void;
}

class Painter {
  private readonly style: CSSStyleDeclaration;

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly view: View,
    private readonly span: number,
    private readonly hues: Map<string, number>,
  ) {
    this.style = getComputedStyle(pen.canvas);
    pen.font = `11px ${this.style.fontFamily}`;
    pen.textBaseline = "middle";
  }

  paint(): void {
    const { pen, view } = this;
    const height = pen.canvas.clientHeight;
    const step = this.span / (pen.canvas.clientWidth > 500 ? 10 : 5);
    for (let i = Math.ceil(view.from / step); i * step <= view.from + this.span; i++) {
      this.fill("--line", this.x(i * step), 0, 1, height);
      this.write("--faint", `${String(Number((i * step).toFixed(1)))}s`, this.x(i * step) + 4, AXIS / 2);
    }
    view.rows.forEach((row, index) => {
      this.paintStates(row, AXIS + index * ROW);
      this.paintMarks(row, AXIS + index * ROW + BAR + 2);
    });
    // What comes after the present moment is dimmed.
    pen.globalAlpha = 0.55;
    this.fill("--panel", this.x(view.time), AXIS, this.x(view.lastTime) - this.x(view.time), height);
    pen.globalAlpha = 1;
    this.fill("--accent", this.x(view.time) - 1, 0, 2, height);
  }

  private x(time: number): number {
    return Math.round(((time - this.view.from) / this.span) * this.pen.canvas.clientWidth);
  }

  private fill(colour: string, x: number, y: number, width: number, height: number): void {
    this.pen.fillStyle = this.style.getPropertyValue(colour);
    this.pen.fillRect(x, y, width, height);
  }

  private write(colour: string, text: string, x: number, y: number): void {
    this.pen.fillStyle = this.style.getPropertyValue(colour);
    this.pen.fillText(text, x, y);
  }

  private paintStates(row: Row, top: number): void {
    const { pen } = this;
    row.states.forEach(({ from, name }, index) => {
      if (name === "") return;
      const left = Math.max(0, this.x(from));
      const width = Math.max(1, this.x(row.states[index + 1]?.from ?? this.view.lastTime) - left - 1);
      pen.save();
      pen.beginPath();
      pen.roundRect(left, top, width, BAR, 3);
      pen.fillStyle = `hsl(${String(this.hues.get(name) ?? 0)} ${this.style.getPropertyValue("--bar")})`;
      pen.fill();
      pen.clip();
      if (width > 16) this.write("--text", shortName(name), left + 4, top + BAR / 2 + 0.5);
      pen.restore();
    });
  }

  /** In two lanes. A mark that finds both taken has no label. */
  private paintMarks(row: Row, top: number): void {
    const taken = [-Infinity, -Infinity];
    for (const { from, to, name } of row.marks) {
      const [left, right] = [this.x(from), this.x(to)];
      const lane = taken.findIndex((end) => end < left);
      const y = top + Math.max(0, lane) * LANE;
      if (lane < 0) {
        this.fill("--mark", left - 1, top - 2, right - left + 2, 3);
        continue;
      }
      this.fill("--mark", left - 1, y, 2, LANE - 1);
      this.fill("--mark", left, y + LANE - 2, right - left, 1);
      this.write("--faint", name, left + 4, y + LANE / 2 - 1);
      taken[lane] = Math.max(right, left + this.pen.measureText(name).width + 8);
    }
  }
}

export function Timeline({ chart, view, span, onSeek }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [, repaint] = useState({});
  // By the golden angle, so that neighbours in the file differ most.
  const hues = useMemo(
    () => new Map(chart?.states.map(({ name }, index) => [name, 85 + index * 137.5])),
    [chart],
  );
  const height = AXIS + view.rows.length * ROW;

  useLayoutEffect(() => {
    const onChange = (): void => {
      repaint({});
    };
    const [size, theme] = [new ResizeObserver(onChange), new MutationObserver(onChange)];
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    if (canvas.current) size.observe(canvas.current);
    theme.observe(document.body, { attributeFilter: ["class"] });
    scheme.addEventListener("change", onChange);
    return () => {
      size.disconnect();
      theme.disconnect();
      scheme.removeEventListener("change", onChange);
    };
  }, []);

  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    pen.canvas.width = pen.canvas.clientWidth * devicePixelRatio;
    pen.canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    new Painter(pen, view, span, hues).paint();
  });

  const drag = (event: TargetedPointerEvent<HTMLCanvasElement>): void => {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    onSeek(view.from + (event.offsetX / event.currentTarget.clientWidth) * span);
  };

  return (
    <div class="timeline" tabIndex={0} role="group" aria-label="Timeline">
      <dl>
        {view.rows.map((row) => (
          <div key={row.name} title={row.state}>
            <dt>{shortName(row.name) || "State"}</dt>
            <dd>{shortName(row.state) || "–"}</dd>
          </div>
        ))}
      </dl>
      <canvas ref={canvas} style={{ height }} aria-hidden="true" onPointerDown={drag} onPointerMove={drag} />
    </div>
  );
}
