/** `Run` of `Alive.Legs.Run`. */
export const shortName = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

export const seconds = (time: number): string => `${time.toFixed(2)}s`;

/** Without the noise that a float or a sum leaves in the last digits. */
export const rounded = (value: number): number =>
  Number.isInteger(value) ? value : Number(value.toPrecision(6));
