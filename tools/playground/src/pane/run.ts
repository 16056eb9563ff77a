// One run as the pane sees it: it asks the server, keeps the last answer, and keeps time.

import type {
  Changes,
  Chart,
  Condition,
  NameKind,
  Place,
  Reply,
  Request,
  Setup,
  View,
  Window,
} from "./protocol";

/** What the pane needs of the page or the editor that it is in. */
export interface Host {
  request(request: Request & Window): Promise<Reply>;
  /** It leaves the keyboard where it is, so that the pane's keys aren't typed into the file. */
  reveal(place: Place): void;
  applyChanges(changes: Changes): void;
  saveScript(text: string): void;
  /** Hears each change, so that it can be kept. */
  keepSetup(setup: Setup): void;
}

/** Seconds that one frame may catch up on. Past that, the run slows down. */
const MOST_OWED = 0.1;

export const newSetup = (): Setup => ({ kinds: {}, values: {}, seed: 1 });

export class Run {
  view: View | undefined;
  chart: Chart | undefined;
  conditions: Condition[] = [];
  setup = newSetup();
  /** Of the file that plays. Empty for a trace. */
  uri = "";
  /** Counts the files and traces that have been opened. */
  opened = 0;
  /** Why the file's present text isn't the one that runs. */
  loadError = "";
  /** Why the last thing that the user asked for wasn't done. */
  error = "";
  isPlaying = false;
  speed = 1;
  /** Seconds that the timeline shows. */
  span = 10;
  onChange: (() => void) | undefined;

  private wantedMoment: { tick?: number; time?: number } | undefined;
  private isSeeking = false;
  private isLooping = false;
  private traceUri = "";
  private isTraceStale = false;
  private isReadingTrace = false;

  constructor(readonly host: Host) {}

  async open(uri: string, setup: Setup): Promise<void> {
    this.uri = uri;
    this.setup = structuredClone(setup);
    this.isPlaying = false;
    await this.ask({ do: "open", uri, setup });
  }

  /** The run carries on under the file's new text. A trace is left alone. */
  async edit(): Promise<void> {
    if (this.uri !== "") await this.ask({ do: "edit", uri: this.uri, setup: this.setup });
  }

  async close(): Promise<void> {
    this.uri = "";
    this.isPlaying = false;
    await this.ask({ do: "close" });
  }

  /** If the reply has an error, what was there before is still there. */
  async openTrace(uri: string): Promise<Reply> {
    this.isPlaying = false;
    const reply = await this.ask({ do: "trace", uri, isAgain: false });
    if (!reply.error) this.uri = "";
    return reply;
  }

  /** Shows a trace that a game may be writing. Call it after `close`, and again at each change. */
  async followTrace(uri: string): Promise<void> {
    this.isTraceStale = true;
    this.traceUri = uri;
    if (this.isReadingTrace) return;
    this.isReadingTrace = true;
    while (this.isTraceStale) {
      this.isTraceStale = false;
      const { error } = await this.ask({ do: "trace", uri: this.traceUri, isAgain: true });
      this.error = error ? `The trace can't be shown yet: ${error}.` : "";
      this.onChange?.();
    }
    this.isReadingTrace = false;
  }

  async ask(request: Request): Promise<Reply> {
    const reply = await this.host
      .request({ ...request, from: this.view?.from ?? 0, span: this.span })
      .catch((error: unknown): Reply => ({
        error: error instanceof Error ? error.message : "The server didn't answer.",
        view: this.view,
      }));
    const isLoad = request.do === "open" || request.do === "edit";
    const isNewTrace = request.do === "trace" && !request.isAgain && !reply.error;
    if (request.do === "open" || request.do === "close" || isNewTrace) {
      this.opened++;
      this.chart = undefined;
      this.conditions = [];
      this.loadError = "";
    }
    this.view = reply.view;
    this.chart = reply.chart ?? this.chart;
    this.conditions = reply.conditions ?? this.conditions;
    if (isLoad) this.loadError = reply.error ?? "";
    // An error stays in sight while the run goes on.
    if (request.do !== "tick" || reply.error)
      this.error = isLoad || request.do === "trace" ? "" : (reply.error ?? "");
    if (request.do === "tick" && reply.error) this.isPlaying = false;
    this.onChange?.();
    return reply;
  }

  setPlaying(isPlaying: boolean): void {
    this.isPlaying = isPlaying && this.view !== undefined;
    this.onChange?.();
    if (!this.isLooping) void this.play();
  }

  /** Forward, it plays one tick, unless this is a trace. */
  step(by: 1 | -1): void {
    if (!this.view) return;
    this.isPlaying = false;
    if (by > 0 && this.view.live) void this.ask({ do: "tick", count: 1 });
    else void this.seek({ tick: this.view.tick + by });
  }

  /** While one seek is on its way, only the latest of those that follow is kept. */
  async seek(moment: { tick?: number; time?: number }): Promise<void> {
    this.isPlaying = false;
    this.wantedMoment = moment;
    if (this.isSeeking) return;
    this.isSeeking = true;
    for (let next; (next = this.wantedMoment);) {
      this.wantedMoment = undefined;
      await this.ask({ do: "seek", ...next });
    }
    this.isSeeking = false;
  }

  restart(): void {
    const { isPlaying } = this;
    if (this.view?.live) void this.ask({ do: "restart", setup: this.setup });
    else
      void this.seek({ tick: 0 }).then(() => {
        this.setPlaying(isPlaying);
      });
  }

  setSeed(seed: number): void {
    this.changeSetup({ seed });
    this.restart();
  }

  setRate(rate: number): void {
    this.changeSetup({ rate });
    void this.ask({ do: "rate", value: rate });
  }

  /** Writes a declaration into the file, or takes one out. */
  async setKind(name: string, kind: NameKind): Promise<void> {
    const { changes } = await this.ask({ do: "declare", uri: this.uri, name, kind });
    if (!changes) return;
    const kinds = Object.fromEntries(Object.entries(this.setup.kinds).filter(([other]) => other !== name));
    this.changeSetup({ kinds: kind === "trigger" ? { ...kinds, [name]: kind } : kinds });
    this.host.applyChanges(changes);
    await this.edit();
  }

  /** Unlike a variable, it keeps its number at a restart. */
  setValue(name: string, value: number): void {
    this.changeSetup({ values: { ...this.setup.values, [name]: value } });
    void this.ask({ do: "set", name, value });
  }

  async saveScript(): Promise<void> {
    if (this.loadError) {
      this.error = "Fix the file first, as the test is to be run on it.";
      this.onChange?.();
      return;
    }
    const { text } = await this.ask({ do: "script" });
    if (text) this.host.saveScript(text);
  }

  private changeSetup(change: Partial<Setup>): void {
    this.setup = { ...this.setup, ...change };
    this.host.keepSetup(this.setup);
  }

  /** One request at a time, for all the ticks that have come due since the last. */
  private async play(): Promise<void> {
    this.isLooping = true;
    const isAtEnd = this.view && !this.view.live && this.view.tick === this.view.lastTick;
    if (this.isPlaying && isAtEnd) await this.ask({ do: "seek", tick: 0 });
    let owed = 0;
    for (let last = performance.now(); ;) {
      await new Promise(requestAnimationFrame);
      if (!this.isPlaying || !this.view) break;
      const now = performance.now();
      owed += Math.min(MOST_OWED, (now - last) / 1000) * this.speed;
      last = now;
      if (this.view.live) {
        const count = Math.floor(owed * this.view.live.rate);
        owed -= count / this.view.live.rate;
        if (count > 0) await this.ask({ do: "tick", count });
      } else {
        const time = this.view.time + owed;
        owed = 0;
        const { view } = await this.ask({ do: "seek", time });
        if (view?.tick === view?.lastTick) this.setPlaying(false);
      }
    }
    this.isLooping = false;
  }
}
