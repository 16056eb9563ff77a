// SITE_BASE is the path under which the site is served, such as /stance/.

import { slug } from "github-slugger";
import { readFileSync } from "node:fs";
import { defineConfig, type DefaultTheme, type Plugin } from "vitepress";

import { licenceNotices } from "../../playground/licences";
import grammar from "../../vscode/syntaxes/stance.tmLanguage.json";
import { processTerm, tokenize } from "./search";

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

/** Writes the licences of all that the site's own scripts and styles hold. */
const licences: Plugin = {
  name: "licences",
  apply: (_, { isSsrBuild }) => !isSsrBuild,
  generateBundle() {
    const source = `\ufeff${licenceNotices(this.getModuleIds())}`;
    this.emitFile({ type: "asset", fileName: "licences.txt", source });
  },
};

export default defineConfig({
  title: "Stance",
  description: "State machines for games, in header-only C++20",
  base: process.env.SITE_BASE ?? "/",
  srcDir: "pages",
  outDir: "dist",
  head: [["link", { rel: "icon", href: "data:," }]],
  vite: { build: { chunkSizeWarningLimit: 2000 }, plugins: [licences] },
  markdown: {
    anchor: { slugify: (heading) => slug(heading) }, // As on GitHub, where the same links must work.
    attrs: { disable: true },
    languages: [{ ...grammar, name: "stance" } as never],
    config(markdown) {
      // On a phone a table has no columns, so each cell is told its heading.
      markdown.core.ruler.push("cell-headings", ({ tokens }) => {
        let headings: string[] = [];
        let column = 0;
        tokens.forEach((token, index) => {
          if (token.type === "table_open") headings = [];
          if (token.type === "tr_open") column = 0;
          if (token.type === "th_open") headings.push(tokens[index + 1]?.content.replaceAll("`", "") ?? "");
          if (token.type === "td_open") token.attrSet("data-heading", headings[column++] ?? "");
        });
      });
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
      { text: "Licences", link: "/licences.txt", target: "_blank" },
    ],
    sidebar: sidebar(),
    outline: [2, 3],
    search: { provider: "local", options: { miniSearch: { options: { tokenize, processTerm } } } },
  },
});
