// The default theme, and Mermaid diagrams that are drawn by a bundled copy of it.

import { useData, type Theme } from "vitepress";
import theme from "vitepress/theme";
import { defineComponent, h, onMounted, ref, watch } from "vue";

import "./style.css";

let drawn = 0;

const Diagram = defineComponent(
  (props: { source: string }) => {
    const { isDark } = useData();
    const svg = ref("");
    async function draw(): Promise<void> {
      const { default: mermaid } = await import("mermaid");
      mermaid.initialize({ startOnLoad: false, theme: isDark.value ? "dark" : "neutral" });
      svg.value = (await mermaid.render(`diagram-${String(++drawn)}`, props.source)).svg;
    }
    onMounted(() => watch(isDark, draw, { immediate: true }));
    return () => h("div", { class: "diagram", innerHTML: svg.value });
  },
  { props: ["source"] },
);

export default {
  extends: theme,
  enhanceApp({ app }) {
    app.component("Diagram", Diagram);
  },
} satisfies Theme;
