// Small things that the page does to its elements.

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`index.html has no #${id}`);
  return element;
}

export function button(text: string, onclick: () => void, className = ""): HTMLButtonElement {
  return Object.assign(document.createElement("button"), { textContent: text, onclick, className });
}

/** It stays until it is dismissed, or replaced. An empty text clears it. */
export function showProblem(text: string): void {
  const line = document.createElement("p");
  line.append(
    text,
    button("Dismiss", () => {
      showProblem("");
    }),
  );
  byId("problem").replaceChildren(...(text ? [line] : []));
}

/** Shows why, if it fails. */
export function report(work: Promise<unknown>): void {
  work.catch((error: unknown) => {
    // The server's errors have a message too, though they are no `Error`.
    showProblem((error as { message?: string }).message ?? String(error));
  });
}

export function download(name: string, content: string | Blob): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), {
    href,
    download: name.slice(name.lastIndexOf("/") + 1),
  }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

/** Follows the system, until the button is pressed. */
export function setUpTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const setDark = (isDark: boolean): void => {
    document.body.classList.toggle("dark", isDark);
    byId("theme").textContent = isDark ? "Light theme" : "Dark theme";
  };
  setDark(system.matches);
  system.onchange = () => {
    setDark(system.matches);
  };
  byId("theme").onclick = () => {
    setDark(!document.body.classList.contains("dark"));
  };
}
