// The diagram: Graphviz's picture, with the active states lit. It zooms, pans, and leads to lines.

import { select } from "d3-selection";
import { zoom, zoomIdentity, type D3ZoomEvent } from "d3-zoom";

import { CONTINUED, Layout } from "./layout";
import type { Chart, Place, View } from "./protocol";

/** Pixels that an arrow key pans by. */
const PAN = 60;
const ZOOM_STEP = 1.3;
/** At this scale, the smallest text has ten pixels. */
const READABLE = 0.69;
/** Pixels around the picture. */
const MARGIN = 12;

interface Label {
  element: Element;
  rule: number;
  /** The arrow that it is on, and the box that that leads to. Null for a line inside a box. */
  arrow: { element: Element; head: number } | null;
}

export class Diagram {
  private readonly layout = new Layout();
  private readonly sheet: HTMLElement;
  private readonly note: HTMLElement;
  private readonly zoomer = zoom<HTMLElement, unknown>().scaleExtent([0.02, 6]).clickDistance(4);
  private chart: Chart | undefined;
  private view: View | undefined;
  private wanted = "";
  private boxes = new Map<number, Element>();
  private labels: Label[] = [];
  /**
   * At first the picture is large enough to read, and keeps the active states in sight. "whole" shows
   * all of it. Either follows the size of the frame, until the user moves it.
   */
  private framing: "readable" | "whole" | "moved" = "readable";
  /** The active states that were last brought into sight. */
  private followed = "";

  constructor(
    private readonly frame: HTMLElement,
    private readonly reveal: (place: Place) => void,
  ) {
    this.sheet = frame.appendChild(document.createElement("div"));
    this.sheet.className = "sheet";
    this.note = frame.appendChild(document.createElement("p"));
    this.note.className = "note";
    this.zoomer.on("zoom", ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (sourceEvent) this.framing = "moved";
      this.sheet.style.transform = `translate(${String(x)}px, ${String(y)}px) scale(${String(k)})`;
    });
    select(frame).call(this.zoomer).on("dblclick.zoom", null);
    frame.addEventListener("keydown", (event) => {
      this.onKey(event);
    });
    frame.addEventListener("focusin", ({ target }) => {
      this.bringIntoSight(target as Element);
    });
    new ResizeObserver(() => {
      this.reframe();
    }).observe(frame);
  }

  /** `isNew` is for another file, and not an edit of the same one. */
  setChart(chart: Chart | undefined, isNew: boolean): void {
    this.chart = chart;
    if (isNew) this.framing = "readable";
    const dot = chart?.dot ?? "";
    if (dot !== "" && dot === this.wanted) return;
    this.wanted = dot;
    // The old picture's numbers may mean other states now.
    this.boxes.clear();
    this.labels = [];
    this.sheet.inert = true;
    if (isNew || dot === "") this.sheet.replaceChildren();
    this.note.textContent = dot === "" ? (chart?.whyNoDot ?? "") : "Drawing…";
    this.layout.cancel();
    if (dot === "") return;
    this.layout.run(dot, (svg) => {
      this.draw(svg);
    });
  }

  show(view: View): void {
    this.view = view;
    const active = new Set(view.active.flatMap((state) => this.pathOf(state)));
    for (const [state, box] of this.boxes) {
      box.classList.toggle("active", active.has(state));
      box.setAttribute("aria-current", String(active.has(state)));
    }
    if (this.followed !== view.active.join()) {
      this.followed = view.active.join();
      if (!this.activeBoxes().every((box) => this.isInSight(box))) this.reframe();
    }
    const ofRule = this.labels.filter((label) => label.rule === view.change?.rule);
    const entered = this.pathOf(view.change?.to ?? 0);
    // A choice has an arrow to each of its targets.
    const last = ofRule.find((label) => entered.includes(label.arrow?.head ?? -1)) ?? ofRule[0];
    for (const label of this.labels) {
      label.element.classList.toggle(
        "last",
        label.rule === last?.rule && label.arrow?.element === last.arrow?.element,
      );
      label.arrow?.element.classList.toggle("last", label.arrow.element === last?.arrow?.element);
    }
  }

  zoomBy(steps: number): void {
    this.framing = "moved";
    this.zoomer.scaleBy(select(this.frame), ZOOM_STEP ** steps);
  }

  fit(): void {
    this.framing = "whole";
    this.reframe();
  }

  private reframe(): void {
    const { offsetWidth: width, offsetHeight: height } = this.sheet;
    const { clientWidth, clientHeight } = this.frame;
    if (this.framing === "moved" || width === 0 || clientWidth === 0) return;
    const whole = Math.min(1.2, (clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    const scale = this.framing === "whole" ? whole : Math.max(whole, READABLE);
    // The picture is in the middle if it fits. Else that part of it is, as far as its edges allow.
    const offset = (room: number, size: number, part: number): number =>
      scale * size <= room
        ? (room - scale * size) / 2
        : Math.min(MARGIN, Math.max(room - MARGIN - scale * size, room / 2 - scale * size * part));
    const { x, y } = this.middleOfActive();
    const place = zoomIdentity.translate(offset(clientWidth, width, x), offset(clientHeight, height, y));
    this.zoomer.transform(select(this.frame), place.scale(scale));
  }

  private activeBoxes(): Element[] {
    return this.view?.active.flatMap((state) => this.boxes.get(state) ?? []) ?? [];
  }

  /** As parts of the picture's width and height. */
  private middleOfActive(): { x: number; y: number } {
    const sheet = this.sheet.getBoundingClientRect();
    const boxes = this.activeBoxes().map((box) => box.getBoundingClientRect());
    if (boxes.length === 0) return { x: 0, y: 0 };
    const middle = (edges: number[]): number => (Math.min(...edges) + Math.max(...edges)) / 2;
    return {
      x: (middle(boxes.flatMap(({ left, right }) => [left, right])) - sheet.left) / sheet.width,
      y: (middle(boxes.flatMap(({ top, bottom }) => [top, bottom])) - sheet.top) / sheet.height,
    };
  }

  private isInSight(element: Element): boolean {
    const [box, frame] = [element.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    return (
      box.left >= frame.left && box.top >= frame.top && box.right <= frame.right && box.bottom <= frame.bottom
    );
  }

  /** The state, and each of its parents. */
  private pathOf(state: number): number[] {
    return state === 0 ? [] : [state, ...this.pathOf(this.chart?.states[state]?.parent ?? 0)];
  }

  private draw(svg: string | null): void {
    this.note.textContent = svg === null ? "Graphviz couldn't lay this file out. It still plays." : "";
    this.sheet.replaceChildren();
    if (svg === null) return;
    const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    for (const group of picture.querySelectorAll("g.node, g.cluster, g.edge")) this.link(group);
    for (const title of picture.querySelectorAll("title")) title.remove();
    for (const element of picture.querySelectorAll("[id]")) element.removeAttribute("id");
    this.sheet.replaceChildren(picture);
    this.sheet.inert = false;
    if (this.view) this.show(this.view);
    this.reframe();
  }

  /** Its title is such as `n3`, `cluster2` or `x2->n5`, so it ends in the number of a box. */
  private link(group: Element): void {
    const number = Number(/\d+$/.exec(group.querySelector("title")?.textContent ?? "")?.[0]);
    const texts = [...group.querySelectorAll("text")];
    const isArrow = group.classList.contains("edge");
    const state = this.chart?.states[number];
    if (!isArrow && texts.length > 0 && state) {
      this.boxes.set(number, group);
      group.setAttribute("data-state", state.name);
      group.setAttribute("tabindex", "0");
      group.setAttribute("role", "link");
      group.setAttribute("aria-label", state.name);
      this.lead(group, () => this.chart?.states[number]?.at);
    }
    let above = NaN;
    for (const element of texts.slice(isArrow ? 0 : 1)) {
      const line = element.textContent;
      const rule = (above = line.startsWith(CONTINUED) ? above : Number(/^\((\d+)\)/.exec(line)?.[1]) - 1);
      if (Number.isNaN(rule)) continue;
      this.labels.push({ element, rule, arrow: isArrow ? { element: group, head: number } : null });
      this.lead(element, () => this.chart?.rules[rule]);
      if (isArrow && element === texts[0]) this.lead(group, () => this.chart?.rules[rule]);
    }
  }

  /** The place is looked up at the click, as lines move without the picture changing. */
  private lead(element: Element, place: () => Place | null | undefined): void {
    if (place()) element.classList.add("leads");
    element.addEventListener("click", (event) => {
      const found = place();
      event.stopPropagation();
      if (found) this.reveal(found);
    });
  }

  private panBy(x: number, y: number): void {
    this.framing = "moved";
    const scale = this.sheet.getBoundingClientRect().width / this.sheet.offsetWidth || 1;
    this.zoomer.translateBy(select(this.frame), x / scale, y / scale);
  }

  private bringIntoSight(target: Element): void {
    if (target === this.frame || !target.matches(":focus-visible") || this.isInSight(target)) return;
    const [box, frame] = [target.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    this.panBy(
      (frame.left + frame.right - box.left - box.right) / 2,
      (frame.top + frame.bottom - box.top - box.bottom) / 2,
    );
  }

  private onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const pans: Record<string, [number, number]> = {
      ArrowLeft: [PAN, 0],
      ArrowRight: [-PAN, 0],
      ArrowUp: [0, PAN],
      ArrowDown: [0, -PAN],
    };
    const pan = pans[event.key];
    if (pan) this.panBy(...pan);
    else if (["+", "=", "-"].includes(event.key)) this.zoomBy(event.key === "-" ? -1 : 1);
    else if (event.key === "0") this.fit();
    else if (event.key === "Enter") event.target?.dispatchEvent(new MouseEvent("click"));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
