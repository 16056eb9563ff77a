// What bundling.ts provides.

declare module "stance:wasm" {
  const bytes: Uint8Array;
  export default bytes;
}

declare module "stance:wasm-loader" {
  export default function createModule(options: object): Promise<{
    receive: (message: string) => number | undefined;
  }>;
}

/** The bundled source of a worker. */
declare module "*.worker.ts?source" {
  const source: string;
  export default source;
}

declare module "*.fsm" {
  const text: string;
  export default text;
}

declare module "*.css";
