/** `Run` of `Alive.Legs.Run`. */
export const shortName = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

export const seconds = (time: number): string => `${time.toFixed(2)}s`;

/** Without the noise that a float or a sum leaves in the last digits. A short number has none. */
export function rounded(value: number): number {
  if (Number.isInteger(value) || value === Number(value.toPrecision(10))) return value;
  return Number(Math.abs(value) < 10_000 ? value.toPrecision(6) : value.toFixed(2));
}
