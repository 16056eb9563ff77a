// Turns Graphviz text into SVG, or into null if Graphviz fails.

import { instance } from "@viz-js/viz";

const viz = instance();

onmessage = ({ data }: MessageEvent<string>) => {
  viz
    .then((ready) => {
      postMessage(ready.renderString(data, { format: "svg" }));
    })
    .catch(() => {
      postMessage(null);
    });
};
