// The play pane, which the playground and the VS Code extension share.

import { render, type JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { Diagram } from "./diagram";
import { Inputs, TracedVariables } from "./inputs";
import { Run, type Host } from "./run";
import "./style.css";
import { Timeline } from "./timeline";
import { Transport } from "./transport";
import { Why } from "./why";

function DiagramFrame({ run }: { run: Run }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const diagram = useRef<Diagram>();
  const opened = useRef(0);
  useLayoutEffect(() => {
    if (frame.current)
      diagram.current ??= new Diagram(frame.current, (place) => {
        run.host.reveal(place);
      });
    diagram.current?.setChart(run.chart, opened.current !== run.opened);
    opened.current = run.opened;
  }, [run.chart, run.opened]);
  useLayoutEffect(() => {
    if (run.view) diagram.current?.show(run.view);
  }, [run.view]);
  return (
    <section class="diagram" aria-label="Diagram">
      <div
        class="frame"
        ref={frame}
        tabIndex={0}
        role="group"
        aria-label="Arrow keys pan, + and - zoom, and 0 fits"
      />
      <div class="buttons">
        <button aria-label="Zoom out" onClick={() => diagram.current?.zoomBy(-1)}>
          −
        </button>
        <button aria-label="Zoom in" onClick={() => diagram.current?.zoomBy(1)}>
          +
        </button>
        <button onClick={() => diagram.current?.fit()}>Fit</button>
      </div>
    </section>
  );
}

function Pane({ run }: { run: Run }): JSX.Element {
  const { view } = run;
  return (
    <div class="pane">
      <div class="messages" role="status">
        {run.loadError && (
          <p>
            <b>{view ? "The last good version is running." : "Nothing can play yet."}</b> {run.loadError}
          </p>
        )}
        {run.error && <p>{run.error}</p>}
      </div>
      <DiagramFrame run={run} />
      {view && (
        <>
          <div class="time">
            <Transport run={run} view={view} />
            <Timeline
              chart={run.chart}
              view={view}
              span={run.span}
              onSeek={(time) => void run.seek({ time })}
            />
          </div>
          <div class="side" key={run.opened}>
            {view.live && <Inputs run={run} view={view} live={view.live} />}
            {!view.live && view.variables.length > 0 && <TracedVariables view={view} />}
            <Why run={run} view={view} />
          </div>
        </>
      )}
    </div>
  );
}

/** Fills the element with a pane. It is empty until the run opens something. */
export function mountPane(element: HTMLElement, host: Host): Run {
  const run = new Run(host);
  run.onChange = () => {
    render(<Pane run={run} />, element);
  };
  run.onChange();
  element.classList.add("pane-holder");
  element.ownerDocument.addEventListener("keydown", (event) => {
    const isTyping = (event.target as Element).closest(
      "input[type=number], select, textarea, [contenteditable]",
    );
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    if (key === "k") run.setPlaying(!run.isPlaying);
    else if (key === "." || key === ",") run.step(key === "." ? 1 : -1);
    else if (key === "r") run.restart();
  });
  return run;
}
