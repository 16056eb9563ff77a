// The playground: joins the editors, the play pane, the menu, drafts, links and files.

import { mountPane } from "../pane/pane";
import type { SourceFile } from "../pane/protocol";
import { newSetup } from "../pane/run";
import { MOST_BYTES_READ } from "../server/limits";
import { bytesOf } from "./bytes";
import { byId, download, report, setUpTheme, showProblem } from "./dom";
import { Drafts, type Draft } from "./drafts";
import { Editors } from "./editors";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples";
import { askForName } from "./naming";
import { openFiles } from "./opening";
import { fromLink, isLink, isList, MOST_FILES, stemOf, toLink, uriOf, type Project } from "./project";
import { Server } from "./server";
import "./style.css";
import { keepTab, keptTab } from "./tab";

/** Milliseconds without a key before an edit takes effect. */
const PAUSE_BEFORE_RELOAD = 250;

const AS_OPENED = ", as opened";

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
let isAsOpened = false;

const editors = new Editors(server, {
  onEdit() {
    isAsOpened = false;
    keepDraft();
    clearTimeout(reloadTimer);
    reloadTimer = window.setTimeout(() => void run.edit(), PAUSE_BEFORE_RELOAD);
  },
  onChoose(name) {
    const { files, setup } = project();
    const rank = (file: SourceFile): number => (file.name !== name ? 0 : isList(name) ? 1 : -1);
    const sorted = files.toSorted((a, b) => rank(a) - rank(b));
    report(isTrace ? open({ files, setup }, name) : changeFiles(sorted, name));
  },
});

const run = mountPane(byId("pane"), {
  request: (request) => server.request(request),
  reveal: (place) => {
    editors.reveal(place);
  },
  applyChanges: (changes) => {
    editors.applyChanges(changes);
  },
  saveScript: (text) => {
    download(`${stemOf(editors.files()[0]?.name ?? "run")}.test`, text);
  },
  keepSetup: keep,
});

function project(): Project {
  return { files: editors.files(), setup: isTrace ? newSetup() : run.setup, isAsOpened };
}

/** For after a change that is no edit, and so makes no draft of an example or a link. */
function keep(): void {
  if (drafts.key) keepDraft();
  else if (!isTrace) keepTab({ project: project(), title });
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
  keepTab({ project: project(), title, key: drafts.key });
  if (drafts.key !== before || menu.selectedOptions[0]?.text.endsWith(AS_OPENED) !== isAsOpened) fillMenu();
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
  const nameOf = ({ project: kept, date }: Draft): string => {
    const when = date.toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    return `${kept.files[0]?.name ?? ""}${kept.isAsOpened ? AS_OPENED : `, ${when}`}`;
  };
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

type DraftInUse = Pick<Draft, "key" | "project">;

function begin(name: string, draft?: DraftInUse): void {
  clearTimeout(reloadTimer);
  title = name;
  drafts.use(draft);
  showProblem("");
  fillMenu();
}

async function open(opened: Project, name: string, draft?: DraftInUse): Promise<void> {
  begin(name, draft);
  isTrace = false;
  isAsOpened = opened.isAsOpened ?? false;
  editors.setFiles(opened.files, false);
  keepTab({ project: opened, title, key: drafts.key });
  await run.open(uriOf(opened.files[0]?.name ?? ""), opened.setup);
}

/** For the same project. The run goes on, unless another file is to play. */
async function changeFiles(files: SourceFile[], shown: string | undefined): Promise<void> {
  const sorted = files.toSorted((a, b) => Number(isList(a.name)) - Number(isList(b.name)));
  editors.setFiles(sorted, false, shown);
  showProblem("");
  keep();
  fillMenu();
  const uri = uriOf(sorted[0]?.name ?? "");
  await (uri === run.uri ? run.edit() : run.open(uri, run.setup));
}

/** The same, as an edit. */
async function editFiles(files: SourceFile[], shown?: string): Promise<void> {
  isAsOpened = false;
  const changing = changeFiles(files, shown);
  keepDraft();
  await changing;
}

async function addFile(): Promise<void> {
  const files = editors.files();
  if (files.length === MOST_FILES) throw new Error(`The playground holds up to ${String(MOST_FILES)} files.`);
  const name = askForName("The new file's name", "", files);
  if (name) await editFiles([...files, { name, text: "" }], name);
}

async function nameFile(): Promise<void> {
  const present = editors.shownFile()?.name ?? "";
  const others = editors.files().filter((file) => file.name !== present);
  const name = askForName("This file's name", present, others);
  if (!name || name === present) return;
  editors.nameShownFile(name);
  await editFiles(editors.files(), name);
}

async function closeFile(): Promise<void> {
  const closed = editors.shownFile()?.name ?? "";
  const others = editors.files().filter(({ name }) => name !== closed);
  if (others.every(({ name }) => isList(name)))
    throw new Error("This is the only graph file. To leave it, pick something else from the menu.");
  if (confirm(`Close ${closed}? Whatever you haven't saved of it is lost.`)) await editFiles(others);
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
    forgetLink();
    return;
  }
  const present = isTrace ? { files: [], setup: newSetup() } : project();
  const { project: opened, onlyAdds, news } = await openFiles(server, files, present);
  const draft = (onlyAdds ? drafts.present() : undefined) ?? drafts.replacedBy(opened);
  const opening = open(opened, opened.files[0]?.name ?? "", draft);
  keepDraft();
  fillMenu();
  byId("said").textContent = news;
  await opening;
}

async function openLink(): Promise<void> {
  if (isLink(location.hash) && mayLeave()) await open(await fromLink(location.hash), "From a link");
}

async function copyLink(): Promise<void> {
  if (editors.files().length === 0) throw new Error("This trace has no graph file to link to.");
  history.replaceState(null, "", await toLink(project()));
  if (!isTrace) keepTab({ project: project(), title, key: drafts.key });
  try {
    await navigator.clipboard.writeText(location.href);
    byId("said").textContent = "The link is copied.";
  } catch {
    byId("said").textContent = "The link is in the address bar.";
  }
}

function save(): void {
  const file = editors.shownFile();
  if (file) download(file.name, bytesOf(file));
}

async function openLast(): Promise<void> {
  const draft = drafts.last();
  await open(draft?.project ?? FIRST_EXAMPLE, [...EXAMPLES.keys()][0] ?? "", draft);
}

async function openFirst(): Promise<void> {
  const tab = keptTab();
  if (tab) {
    const isListed = drafts.list().some(({ key }) => key === tab.key);
    await open(tab.project, tab.title, tab.key && isListed ? { ...tab, key: tab.key } : undefined);
    return;
  }
  try {
    await (isLink(location.hash) ? openLink() : openLast());
  } catch (error) {
    await openLast(); // A link that is damaged still leaves something to work on.
    throw error;
  }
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
for (const [id, command] of Object.entries({
  link: copyLink,
  add: addFile,
  name: nameFile,
  close: closeFile,
})) {
  byId(id).onclick = () => {
    report(command());
  };
}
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
report(openFirst());
