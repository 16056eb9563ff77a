// What this tab has open, so that a reload shows the same, whatever other tabs have done.

import { fromJson, toJson, type Project } from "./project";

const KEY = "stance-tab";

export interface Tab {
  project: Project;
  title: string;
  /** Of its draft, if it has one. */
  key?: string;
}

interface Stored extends Omit<Tab, "project"> {
  json: string;
  hash: string;
}

/** If the browser has no room for it, a reload opens the last draft. */
export function keepTab({ project, title, key }: Tab): void {
  try {
    sessionStorage.removeItem(KEY);
    const stored: Stored = { title, key, json: toJson(project), hash: location.hash };
    sessionStorage.setItem(KEY, JSON.stringify(stored));
  } catch {
    // Nothing is lost that a draft or a link doesn't have.
  }
}

/** Nothing if the tab is new, or has come to another address. */
export function keptTab(): Tab | undefined {
  try {
    const { title, key, json, hash } = JSON.parse(sessionStorage.getItem(KEY) ?? "") as Stored;
    return hash === location.hash ? { title, key, project: fromJson(json) } : undefined;
  } catch {
    return undefined;
  }
}
