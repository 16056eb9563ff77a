// Keeps edited files in the browser. Each draft has its own key, so opening one thing never
// replaces another.

import type { SourceFile } from "../pane/protocol";
import { fromJson, isSameFile, toJson, type Project } from "./project";

const PREFIX = "stance-draft-";
const LAST = "stance-last-draft";

export interface Draft {
  key: string;
  project: Project;
  /** When it was first edited. */
  date: Date;
}

export class Drafts {
  /** Of the project on the page. Absent until that is edited. */
  key: string | undefined;
  private saved: string | null = null;

  /** The newest first. None if the browser allows no storage. */
  list(): Draft[] {
    try {
      return Object.keys(localStorage)
        .filter((key) => key.startsWith(PREFIX))
        .sort()
        .reverse()
        .flatMap((key) => this.read(key) ?? []);
    } catch {
      return [];
    }
  }

  /** The one that was last edited. */
  last(): Draft | undefined {
    return this.list().find((draft) => draft.key === localStorage.getItem(LAST));
  }

  /** The one that is on the page. */
  present(): Draft | undefined {
    return this.key ? this.read(this.key) : undefined;
  }

  /** The draft that opened files may take the place of, as no edit would be lost. */
  replacedBy({ files }: Project): Draft | undefined {
    const namesakes = this.list().filter(({ project }) => project.files[0]?.name === files[0]?.name);
    const isOpened = (file: SourceFile): boolean => files.some((other) => isSameFile(other, file));
    return (
      namesakes.find(({ project }) => project.files.every(isOpened)) ??
      namesakes.find(({ project }) => project.isAsOpened)
    );
  }

  /** With no draft, the next save makes a new one. */
  use(draft?: Pick<Draft, "key" | "project">): void {
    this.key = draft?.key;
    this.saved = draft ? toJson(draft.project) : null;
  }

  /** Throws if the browser refuses. If another tab has changed the draft, this makes a new one. */
  save(project: Project): void {
    const there = this.present();
    const isOwn = there && toJson(there.project) === this.saved;
    const key = isOwn ? there.key : `${PREFIX}${String(Date.now())}-${Math.random().toString(36).slice(2)}`;
    const json = toJson(project);
    const saved = toJson(fromJson(json));
    localStorage.setItem(key, json);
    this.key = key;
    this.saved = saved;
    localStorage.setItem(LAST, key);
  }

  delete(): void {
    if (this.key) localStorage.removeItem(this.key);
    this.use();
  }

  private read(key: string): Draft | undefined {
    try {
      return {
        key,
        project: fromJson(localStorage.getItem(key) ?? ""),
        date: new Date(parseInt(key.slice(PREFIX.length))),
      };
    } catch {
      return undefined;
    }
  }
}
