// What the present tick did with each rule, or for a trace, the entries around the present one.

import { Fragment, type JSX } from "preact";

import { seconds } from "./format";
import type { View } from "./protocol";
import type { Run } from "./run";

export function Why({ run, view }: { run: Run; view: View }): JSX.Element {
  if (!view.live) {
    return (
      <section class="why" aria-label="Log">
        <h2>The game's log</h2>
        {view.entries?.map(({ tick, time, text }) => (
          <button
            key={tick}
            class={tick === view.tick ? "fired" : ""}
            aria-current={tick === view.tick}
            onClick={() => void run.seek({ tick })}
          >
            <code>{text}</code>
            <small>{seconds(time)}</small>
          </button>
        ))}
      </section>
    );
  }
  const { rules, notes } = view.live;
  return (
    <section class="why" aria-label="Why">
      <h2>{view.tick === 0 ? "At the start" : `Why, at tick ${String(view.tick)}`}</h2>
      {view.tick === 0 && (
        <p class="faint">Press Play or Step, and each rule says why it did or didn't fire.</p>
      )}
      {rules.map(({ section, text, rule, outcome, why }, index) => (
        <Fragment key={index}>
          {section !== rules[index - 1]?.section && <h3>[{section}]</h3>}
          <button
            class={outcome}
            onClick={() => {
              const place = run.chart?.rules[rule ?? -1];
              if (place) run.host.reveal(place);
            }}
          >
            <code>{text}</code>
            <small>{why}</small>
          </button>
        </Fragment>
      ))}
      {notes.map((note, index) => (
        <p key={index}>{note}</p>
      ))}
    </section>
  );
}
