// SITE_BASE is the path under which the site is served, such as /stance/.

import { slug } from "github-slugger";
import { readFileSync } from "node:fs";
import { defineConfig, type DefaultTheme } from "vitepress";

import grammar from "../../vscode/syntaxes/stance.tmLanguage.json";

/** From the table in the manual's index, whose first column names a group. */
function sidebar(): DefaultTheme.SidebarItem[] {
  const groups: { text: string; items: DefaultTheme.SidebarItem[] }[] = [];
  for (const [, group, links = ""] of readFileSync("../../docs/README.md", "utf8").matchAll(
    /^\| ([^|]*?) ?\| (\[[^|]*)\|/gm,
  )) {
    if (group) groups.push({ text: group, items: [] });
    for (const [, text = "", page = ""] of links.matchAll(/\[(.*?)\]\((.*?)\.md\)/g)) {
      groups
        .at(-1)
        ?.items.push({ text: text.replaceAll("`", ""), link: new URL(page, "file:///docs/").pathname });
    }
  }
  return groups;
}

export default defineConfig({
  title: "Stance",
  description: "State machines for games, in header-only C++20",
  base: process.env.SITE_BASE ?? "/",
  srcDir: "pages",
  outDir: "dist",
  head: [["link", { rel: "icon", href: "data:," }]],
  vite: { build: { chunkSizeWarningLimit: 2000 } },
  markdown: {
    anchor: { slugify: (heading) => slug(heading) }, // As on GitHub, where the same links must work.
    attrs: { disable: true },
    languages: [{ ...grammar, name: "stance" } as never],
    config(markdown) {
      const code = markdown.renderer.rules.fence;
      markdown.renderer.rules.fence = (tokens, index, ...rest) =>
        tokens[index]?.info === "mermaid"
          ? `<Diagram source="${markdown.utils.escapeHtml(tokens[index].content)}" />`
          : (code?.(tokens, index, ...rest) ?? "");
    },
  },
  themeConfig: {
    nav: [
      { text: "Manual", link: "/docs/" },
      { text: "Playground", link: "/playground/index.html", target: "_blank" },
      { text: "Changelog", link: "/CHANGELOG" },
    ],
    sidebar: sidebar(),
    outline: [2, 3],
    search: { provider: "local" },
  },
});
