// The default theme, and Mermaid diagrams that are drawn by a bundled copy of it.

import { getScrollOffset, useData, type Theme } from "vitepress";
import theme from "vitepress/theme";
import { defineComponent, h, nextTick, onMounted, onUnmounted, ref, watch } from "vue";

import "./style.css";

/** At this scale, a diagram's text has 11 pixels. One that is then too wide scrolls sideways. */
const LEAST_SCALE = 0.7;

let drawn = 0;

/** A diagram is drawn after the page has scrolled, and pushes down what the link led to. */
function scrollToHash(): void {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target)
    scrollBy({ top: target.getBoundingClientRect().top - getScrollOffset() + 24, behavior: "instant" });
}

const Diagram = defineComponent(
  (props: { source: string }) => {
    const { isDark } = useData();
    const svg = ref("");
    const stop = new AbortController();
    let hasReaderMoved = false;
    async function draw(): Promise<void> {
      const { default: mermaid } = await import("mermaid");
      mermaid.initialize({ startOnLoad: false, theme: isDark.value ? "dark" : "neutral" });
      svg.value = (await mermaid.render(`diagram-${String(++drawn)}`, props.source)).svg;
      await nextTick();
      if (!hasReaderMoved && !stop.signal.aborted) scrollToHash();
      hasReaderMoved = true;
    }
    onMounted(() => {
      for (const event of ["wheel", "touchmove", "keydown"])
        addEventListener(event, () => (hasReaderMoved = true), { passive: true, signal: stop.signal });
      watch(isDark, draw, { immediate: true });
    });
    onUnmounted(() => {
      stop.abort();
    });
    return () => {
      const width = Number(/viewBox="\S+ \S+ (\S+)/.exec(svg.value)?.[1] ?? 0);
      const style = { minWidth: `${String(width * LEAST_SCALE)}px` };
      return h("div", { class: "diagram", tabindex: 0 }, h("div", { style, innerHTML: svg.value }));
    };
  },
  { props: ["source"] },
);

export default {
  extends: theme,
  enhanceApp({ app }) {
    app.component("Diagram", Diagram);
  },
} satisfies Theme;
