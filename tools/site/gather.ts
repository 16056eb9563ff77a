// Gathers the site's pages in `pages`: the README, the manual, the playground, and a page for each
// source file that those link to. So the site needs nothing from elsewhere.

import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { posix } from "node:path";

import type { SourceFile } from "../playground/src/pane/protocol";
import { toLink } from "../playground/src/page/project";

const inProject = (path: string): string => `../../${path}`;
const LANGUAGES: Record<string, string> = { ".cpp": "cpp", ".hpp": "cpp", ".fsm": "stance" };
const done = new Set<string>();

/** Where a file or a folder of the project is among the pages. */
function pageOf(path: string): string {
  if (statSync(inProject(path)).isDirectory()) return `${path}/index.md`;
  if (posix.basename(path) === "README.md") return posix.join(posix.dirname(path), "index.md");
  return /\.(md|png|gif)$/.test(path) ? path : `${path}.md`;
}

/** `others` are the files that it may extend or include. */
async function playLink(page: string, file: SourceFile, others: SourceFile[]): Promise<string> {
  const files = [file];
  for (const { text } of files) {
    files.push(...others.filter((other) => !files.includes(other) && text.includes(`"${other.name}"`)));
  }
  const address = posix.relative(posix.dirname(page), "playground/index.html");
  const link = await toLink({ files, setup: { kinds: {}, values: {}, seed: 1 } });
  return `<p class="play"><a href="${address}${link}" target="_blank">Open in the playground</a></p>\n`;
}

async function manualPage(path: string): Promise<string> {
  const linked: string[] = [];
  const folder = posix.dirname(path);
  let text = readFileSync(inProject(path), "utf8").replace(
    /```[^]*?```|`[^`\n]*`|\]\(([^):#]+)(?=[)#])/g,
    (whole, link?: string) => {
      if (!link) return whole;
      linked.push(posix.join(folder, link));
      return `](./${posix.relative(folder, pageOf(posix.join(folder, link)))}`;
    },
  );
  const blocks = [...text.matchAll(/(?:<!-- file: (\S+) -->\n)?```ini\n([^]*?)```\n/g)];
  const files = blocks.map(([, name = "example.fsm", body = ""]) => ({ name, text: body }));
  for (const [index, block] of [...blocks.entries()].reverse()) {
    const file = files[index] as SourceFile;
    const isIncluded = files.some((other) => other.text.includes(`include "${file.name}"`));
    const link = isIncluded ? "" : await playLink(path, file, files);
    const shown = `\`\`\`stance\n${file.text}\`\`\`\n\n${link}`;
    text = text.slice(0, block.index) + shown + text.slice(block.index + block[0].length);
  }
  for (const other of linked) await gather(other);
  const opener = '<p><a href="../playground/index.html" target="_blank">Open the playground</a></p>';
  return path === "docs/playground.md" ? text.replace("\n", `\n\n${opener}\n`) : text;
}

async function sourcePage(path: string): Promise<string> {
  const head = `---\nsearch: false\naside: false\n---\n# \`${path}\`\n\n`;
  if (statSync(inProject(path)).isDirectory()) {
    const names = readdirSync(inProject(path));
    for (const name of names) await gather(`${path}/${name}`);
    return (
      head +
      names.map((name) => `- [\`${name}\`](./${posix.relative(path, pageOf(`${path}/${name}`))})\n`).join("")
    );
  }
  const read = (name: string): SourceFile => ({
    name,
    text: readFileSync(inProject(posix.join(posix.dirname(path), name)), "utf8"),
  });
  const file = read(posix.basename(path));
  const code = `\`\`\`\`${LANGUAGES[posix.extname(path)] ?? "text"}\n${file.text}\`\`\`\`\n\n`;
  if (!path.endsWith(".fsm")) return head + code;
  const others = readdirSync(inProject(posix.dirname(path))).filter((name) => name.endsWith(".fsm"));
  return head + code + (await playLink(path, file, others.map(read)));
}

async function gather(path: string): Promise<void> {
  if (done.has(path)) return;
  done.add(path);
  const page = `pages/${pageOf(path)}`;
  mkdirSync(posix.dirname(page), { recursive: true });
  if (!page.endsWith(".md")) cpSync(inProject(path), page);
  else writeFileSync(page, await (path.endsWith(".md") ? manualPage(path) : sourcePage(path)));
}

if (!existsSync("../playground/dist")) throw new Error("Build the playground first, or use `npm run build`.");
rmSync("pages", { recursive: true, force: true });
cpSync("../playground/dist", "pages/public/playground", { recursive: true });
const playground = "pages/public/playground/index.html";
const manual = '<a href="../docs/playground.html" target="_blank">Manual</a>';
writeFileSync(playground, readFileSync(playground, "utf8").replace(/<!-- The site puts .* -->/, manual));
await gather("README.md");
