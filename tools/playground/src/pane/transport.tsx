// Play, pause, step and restart, and how fast time goes.

import type { JSX } from "preact";

import { seconds } from "./format";
import { NumberField } from "./inputs";
import type { View } from "./protocol";
import type { Run } from "./run";

const ICONS = {
  restart: "M3 3h2v10H3zM9.5 3v10L5 8zM14 3v10L9.5 8z",
  back: "M4 3h2v10H4zM12.500 3v10L6.500 8z",
  play: "M4.500 2.500v11L13.500 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  end: "M11 3h2v10h-2zM6.5 3v10L11 8zM2 3v10L6.5 8z",
  forget: "M2 3h2v10H2zM7 4.200L10 7l3-2.800L14 5.200 11 8l3 2.800-1 1L10 9l-3 2.800-1-1L9 8 6 5.200z",
  step: "M10 3h2v10h-2zM3.500 3v10l6-5z",
};

const Icon = ({ name }: { name: keyof typeof ICONS }): JSX.Element => (
  <svg viewBox="0 0 16 16" aria-hidden="true">
    <path d={ICONS[name]} />
  </svg>
);

interface ChoiceProps {
  label: string;
  value: number;
  among: number[];
  unit: string;
  onSet: (value: number) => void;
}

function Choice({ label, value, among, unit, onSet }: ChoiceProps): JSX.Element {
  return (
    <label>
      <span>{label}</span>
      <select
        aria-label={label}
        value={value}
        onChange={({ currentTarget }) => {
          onSet(Number(currentTarget.value));
        }}
      >
        {[...new Set([...among, value])]
          .sort((a, b) => a - b)
          .map((choice) => (
            <option key={choice} value={choice}>{`${String(choice)}${unit}`}</option>
          ))}
      </select>
    </label>
  );
}

export function Transport({ run, view }: { run: Run; view: View }): JSX.Element {
  return (
    <div class="transport">
      <div class="buttons">
        <button
          aria-label="Restart"
          title="Restart (R)"
          onClick={() => {
            run.restart();
          }}
        >
          <Icon name="restart" />
        </button>
        <button
          aria-label="Step back"
          title="Step back (,)"
          onClick={() => {
            run.step(-1);
          }}
        >
          <Icon name="back" />
        </button>
        <button
          class="primary"
          title="Play or pause (K)"
          onClick={() => {
            run.setPlaying(!run.isPlaying);
          }}
        >
          <Icon name={run.isPlaying ? "pause" : "play"} />
          {run.isPlaying ? "Pause" : "Play"}
        </button>
        <button
          aria-label="Step"
          title="Step (.)"
          onClick={() => {
            run.step(1);
          }}
        >
          <Icon name="step" />
        </button>
        <button
          aria-label="Go to the end"
          title={view.live ? "Go to the end" : "Go to the end, and follow the game from there"}
          onClick={() => void run.seek({ tick: view.lastTick })}
        >
          <Icon name="end" />
        </button>
        {view.live && (
          <button
            aria-label="Forget the rest"
            title="Forget the rest of the run, so that it isn't replayed"
            disabled={view.tick === view.lastTick}
            onClick={() => void run.ask({ do: "forget" })}
          >
            <Icon name="forget" />
          </button>
        )}
      </div>
      <span class="clock">{seconds(view.time)}</span>
      <input
        type="range"
        aria-label={view.live ? "Tick" : "Entry"}
        max={view.lastTick}
        value={view.tick}
        onInput={({ currentTarget }) => void run.seek({ tick: currentTarget.valueAsNumber })}
      />
      <div class="settings">
        <Choice
          label="Speed"
          value={run.speed}
          among={[0.1, 0.25, 0.5, 1, 2, 4, 10]}
          unit="×"
          onSet={(speed) => {
            run.speed = speed;
            run.onChange?.();
          }}
        />
        <Choice
          label="Show"
          value={run.span}
          among={[2, 5, 10, 30, 100]}
          unit="s"
          onSet={(span) => {
            run.span = span;
            void run.ask({ do: "look" });
          }}
        />
        {view.live && (
          <>
            <Choice
              label="Frame rate"
              value={view.live.rate}
              among={[4, 10, 20, 24, 30, 50, 60, 120, 144, 240]}
              unit=""
              onSet={(rate) => {
                run.setRate(rate);
              }}
            />
            <NumberField
              label="Seed"
              value={run.setup.seed}
              min={0}
              max={999_999_999}
              isWhole
              onSet={(seed) => {
                run.setSeed(seed);
              }}
            />
            <button title="Save this run as a script for stance run" onClick={() => void run.saveScript()}>
              Save as test
            </button>
          </>
        )}
      </div>
    </div>
  );
}
