// The playground: joins the editors, the play pane, the menu, drafts, links and files.

import { mountPane } from "../pane/pane";
import { newSetup } from "../pane/run";
import { MOST_BYTES_READ } from "../server/limits";
import { byId, download, setUpTheme, showProblem } from "./dom";
import { Drafts, type Draft } from "./drafts";
import { Editors } from "./editors";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples";
import { openFiles } from "./opening";
import { fromLink, isLink, toLink, uriOf, type Project } from "./project";
import { Server } from "./server";
import "./style.css";

/** Milliseconds without a key before an edit takes effect. */
const PAUSE_BEFORE_RELOAD = 250;

const menu = byId("menu") as HTMLSelectElement;
const picker = byId("picker") as HTMLInputElement;
const drafts = new Drafts();
const server = new Server(() => {
  showProblem("The playground's engine has stopped. Save your file, and reload the page.");
});
let reloadTimer: number | undefined;
/** What the menu calls the project, until it is a draft. */
let title = "";
let isTrace = false;

const editors = new Editors(server, {
  onEdit() {
    keepDraft();
    clearTimeout(reloadTimer);
    reloadTimer = window.setTimeout(() => void run.edit(), PAUSE_BEFORE_RELOAD);
  },
  onPlay(name) {
    const { files, setup } = project();
    const isFirst = (file: { name: string }): number => Number(file.name === name);
    const draft = drafts.list().find(({ key }) => key === drafts.key);
    void open({ files: files.toSorted((a, b) => isFirst(b) - isFirst(a)), setup }, name, draft);
  },
  onTooLong() {
    showProblem("That would make the file larger than the playground's limit of 1 MiB.");
  },
});

const run = mountPane(byId("pane"), {
  request: (request) => server.request(request),
  reveal: (place) => {
    editors.reveal(place);
  },
  saveScript: (text) => {
    download(`${editors.files()[0]?.name.replace(/\.[^.]*$/, "") ?? "run"}.test`, text);
  },
  keepSetup: () => {
    if (drafts.key) keepDraft();
  },
});

function project(): Project {
  return { files: editors.files(), setup: isTrace ? newSetup() : run.setup };
}

function forgetLink(): void {
  if (location.hash) history.replaceState(null, "", location.href.replace(/#.*/, ""));
  byId("said").textContent = "";
}

function keepDraft(): void {
  const before = drafts.key;
  try {
    drafts.save(project());
    window.onbeforeunload = null;
    forgetLink();
  } catch {
    showProblem("This browser has no room for the draft, or allows none. Save the file before you leave.");
    window.onbeforeunload = (event) => {
      event.preventDefault();
    };
  }
  if (drafts.key !== before) fillMenu();
}

/** Whether the present project may be replaced. It asks only if the browser has refused its draft. */
function mayLeave(): boolean {
  if (window.onbeforeunload && !confirm("Your edits aren't saved. Leave them?")) return false;
  window.onbeforeunload = null;
  return true;
}

function fillMenu(): void {
  const group = (label: string, options: HTMLOptionElement[]): HTMLElement[] => {
    const element = Object.assign(document.createElement("optgroup"), { label });
    element.append(...options);
    return options.length > 0 ? [element] : [];
  };
  const nameOf = ({ project: { files }, date }: Draft): string =>
    `${files[0]?.name ?? ""}, ${date.toLocaleString([], { dateStyle: "short", timeStyle: "short" })}`;
  menu.replaceChildren(
    ...group("Open", drafts.key || EXAMPLES.has(title) ? [] : [new Option(title, title)]),
    ...group(
      "Examples",
      [...EXAMPLES.keys()].map((name) => new Option(name, name)),
    ),
    ...group(
      "Your drafts",
      drafts.list().map((draft) => new Option(nameOf(draft), draft.key)),
    ),
  );
  menu.value = drafts.key ?? title;
  byId("delete").hidden = !drafts.key;
}

function begin(name: string, draft?: Draft): void {
  clearTimeout(reloadTimer);
  title = name;
  drafts.use(draft);
  showProblem("");
  fillMenu();
}

async function open({ files, setup }: Project, name: string, draft?: Draft): Promise<void> {
  begin(name, draft);
  isTrace = false;
  editors.setFiles(files, false);
  await run.open(uriOf(files[0]?.name ?? ""), setup);
}

async function openTrace(file: File): Promise<void> {
  const bytes = new Uint8Array(await file.slice(0, MOST_BYTES_READ).arrayBuffer());
  const { error, files = [] } = await server.withBytes(bytes, (uri) => run.openTrace(uri));
  if (error) throw new Error(`${file.name}: ${error}`);
  begin(file.name);
  isTrace = true;
  editors.setFiles(files, true);
}

async function openPicked(files: File[]): Promise<void> {
  if (files.length === 0 || !mayLeave()) return;
  const trace = files.find((file) => /\.(trace|json)$/i.test(file.name));
  if (trace) {
    await openTrace(trace);
  } else {
    const opened = await openFiles(server, files, project());
    await open(opened, opened.files[0]?.name ?? "");
    keepDraft();
  }
  forgetLink();
}

async function openLink(): Promise<void> {
  if (isLink(location.hash) && mayLeave()) await open(await fromLink(location.hash), "From a link");
}

async function copyLink(): Promise<void> {
  if (editors.files().length === 0) throw new Error("This trace has no graph file to link to.");
  history.replaceState(null, "", await toLink(project()));
  try {
    await navigator.clipboard.writeText(location.href);
    byId("said").textContent = "The link is copied.";
  } catch {
    byId("said").textContent = "The link is in the address bar.";
  }
}

function save(): void {
  const file = editors.shownFile();
  if (file) download(file.name, file.text);
}

function report(work: Promise<void>): void {
  work.catch((error: unknown) => {
    showProblem(error instanceof Error ? error.message : String(error));
  });
}

async function openLast(): Promise<void> {
  const draft = drafts.last();
  await open(draft?.project ?? FIRST_EXAMPLE, [...EXAMPLES.keys()][0] ?? "", draft);
}

menu.onchange = () => {
  const draft = drafts.list().find(({ key }) => key === menu.value);
  const chosen = draft?.project ?? EXAMPLES.get(menu.value);
  if (!chosen || !mayLeave()) {
    fillMenu();
    return;
  }
  forgetLink();
  report(open(chosen, menu.value, draft));
};
picker.onchange = () => {
  report(openPicked([...(picker.files ?? [])]));
  picker.value = "";
};
byId("open").onclick = () => {
  picker.click();
};
byId("save").onclick = save;
byId("link").onclick = () => {
  report(copyLink());
};
byId("delete").onclick = () => {
  if (!confirm("Delete this draft? That can't be undone.")) return;
  drafts.delete();
  report(openLast());
};
addEventListener("hashchange", () => {
  report(openLink());
});
addEventListener("dragover", (event) => {
  event.preventDefault();
});
// Before the editor, which would paste the file in.
addEventListener(
  "drop",
  (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    report(openPicked([...event.dataTransfer.files]));
  },
  true,
);
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || !["s", "o"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "s") save();
  else picker.click();
});

setUpTheme();
// A link that is damaged still leaves something to work on.
report(
  isLink(location.hash)
    ? openLink().catch(async (error: unknown) => {
        await openLast();
        throw error;
      })
    : openLast(),
);
