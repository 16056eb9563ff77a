// The controls that a file's names call for, and its variables and timers.

import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { rounded, seconds } from "./format";
import type { Condition, Live, NameKind, View } from "./protocol";
import type { Run } from "./run";

const KIND_NAMES: Record<NameKind, string> = {
  trigger: "Trigger",
  event: "Event",
  press: "Press",
  "state event": "State event",
};

interface NumberProps {
  label: string;
  value: number;
  onSet: (value: number) => void;
  min?: number;
  max?: number;
  isWhole?: boolean;
}

/** It keeps what is being typed, though the run changes the number. */
export function NumberField({
  label,
  value,
  onSet,
  min = -1e30,
  max = 1e30,
  isWhole,
}: NumberProps): JSX.Element {
  const [typed, setTyped] = useState<string>();
  return (
    <label class="number">
      <span title={label}>{label}</span>
      <input
        type="number"
        required
        step={isWhole ? 1 : "any"}
        min={min}
        max={max}
        value={typed ?? rounded(value)}
        onInput={({ currentTarget }) => {
          setTyped(currentTarget.value);
        }}
        onChange={({ currentTarget }) => {
          if (!currentTarget.reportValidity()) return;
          onSet(currentTarget.valueAsNumber);
          setTyped(undefined);
        }}
        onBlur={() => {
          setTyped(undefined);
        }}
      />
    </label>
  );
}

function ConditionControl({
  run,
  condition,
  isOn,
}: {
  run: Run;
  condition: Condition;
  isOn: boolean;
}): JSX.Element {
  const { name, kind, kinds, fields } = condition;
  const [given, setGiven] = useState(new Map<string, number>());
  const data = Object.fromEntries(fields.map((field) => [field, given.get(field) ?? 1]));
  return (
    <li>
      <div class="condition">
        {kind === "trigger" ? (
          <button
            role="switch"
            aria-checked={isOn}
            title={name}
            onClick={() => void run.ask({ do: "switch", name, on: !isOn })}
          >
            {name}
          </button>
        ) : (
          <button
            class="event"
            title={kind === "press" ? `Buffer ${name} for 200ms` : `Send ${name}`}
            onClick={() => void run.ask({ do: kind === "press" ? "buffer" : "send", name, data })}
          >
            {name}
          </button>
        )}
        {kinds.length > 1 && (
          <select
            aria-label={`What ${name} is`}
            title="A choice here is written into the file"
            value={kind}
            onChange={({ currentTarget }) => {
              void run.setKind(name, currentTarget.value as NameKind);
            }}
          >
            {kinds.map((other) => (
              <option key={other} value={other}>
                {KIND_NAMES[other]}
              </option>
            ))}
          </select>
        )}
      </div>
      {Object.entries(data).map(([field, value]) => (
        <NumberField
          key={field}
          label={`${name}.${field}`}
          value={value}
          onSet={(to) => {
            setGiven(new Map(given).set(field, to));
          }}
        />
      ))}
    </li>
  );
}

export function Inputs({ run, view, live }: { run: Run; view: View; live: Live }): JSX.Element {
  return (
    <section class="inputs" aria-label="Controls">
      <h2>From the game</h2>
      {run.conditions.length + live.values.length === 0 && (
        <p class="faint">This file names no trigger, event or value.</p>
      )}
      <ul>
        {run.conditions.map((condition) => (
          <ConditionControl
            key={condition.name}
            run={run}
            condition={condition}
            isOn={live.switches.includes(condition.name)}
          />
        ))}
      </ul>
      {live.values.map(({ name, value }) => (
        <NumberField
          key={name}
          label={name}
          value={value}
          onSet={(to) => {
            run.setValue(name, to);
          }}
        />
      ))}
      {view.variables.length > 0 && <h2>Variables</h2>}
      {view.variables.map(({ name, value }) => (
        <NumberField
          key={name}
          label={name}
          value={value}
          onSet={(to) => void run.ask({ do: "set", name, value: to })}
        />
      ))}
      {live.timers.length > 0 && <h2>Waits and cooldowns</h2>}
      {live.timers.map(({ name, elapsed, length }, index) => (
        <label class="timer" key={index}>
          <span title={name}>{name}</span>
          <span class="faint">{length === null ? "–" : seconds(length - elapsed)}</span>
          <progress value={elapsed} max={length ?? 1} />
        </label>
      ))}
    </section>
  );
}

/** A trace's, which can only be read. */
export function TracedVariables({ view }: { view: View }): JSX.Element {
  return (
    <section class="traced" aria-label="Variables" tabIndex={0}>
      <h2>Variables</h2>
      <dl>
        {view.variables.map(({ name, value }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{rounded(value)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
