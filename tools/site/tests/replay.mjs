// Does in the playground what a page's session of `stance run` types, and checks what it prints.

const RATE = 60;
const shortName = (name) => name.slice(name.lastIndexOf(".") + 1);

/** The page shows it when the server has answered. */
export async function setSwitch(check, toggle, isOn) {
  if ((await toggle.isChecked()) !== isOn) await toggle.click();
  await check(toggle).toBeChecked({ checked: isOn });
}

export async function replay(page, check, session) {
  const field = (name) => page.getByLabel(name, { exact: true });
  const why = page.getByRole("region", { name: "Why" });
  let tick = 0;

  async function stepTo(wanted) {
    await page.getByRole("button", { name: "Step", exact: true }).focus();
    for (; tick < wanted; tick++) await page.keyboard.press(".");
    await check(field("Tick")).toHaveValue(String(tick));
  }

  /** Switches on those that are triggers, and no other. It presses the others. */
  async function give(names) {
    const switches = await page.getByRole("switch").allTextContents();
    for (const name of switches)
      await setSwitch(check, page.getByRole("switch", { name, exact: true }), names.includes(name));
    for (const name of names.filter((other) => !switches.includes(other)))
      await page.getByRole("button", { name, exact: true }).click();
  }

  /** Returns how many ticks it makes. */
  async function type(line) {
    const [, command, amount, unit, names] = /^(wait|step) (\d+) ?(\w+) ?(.*)/.exec(line) ?? [];
    const words = (names ?? line).split(" ").filter(Boolean);
    if (!command && words[0] === "set") {
      await field(words[1]).fill(words[2]);
      await field(words[1]).press("Enter");
    } else if (!command && words[0] === "send") {
      await page.getByRole("button", { name: words[1], exact: true }).click();
    } else if (command || !["why", "expect", "stats", "quit"].includes(words[0])) {
      const seconds = command ? amount / { s: 1, ms: 1000, frames: RATE }[unit] : 1 / RATE;
      await field("Frame rate").selectOption(String(command === "step" ? 1 / seconds : RATE));
      await give(words);
      return command === "step" ? 1 : Math.round(seconds * RATE);
    }
    return 0;
  }

  async function expectPrinted(line, isLastOfTick) {
    const [, at, text] = /^tick (\d+): (.*)/.exec(line) ?? [];
    if (!at) return /^ {4}\S/.test(line) && !/%/.test(line) && check(why).toContainText(line.trim());
    await stepTo(Number(at));
    const [, to, rule] = /-> (\S+), by line \d+: (.*)/.exec(text) ?? [];
    const states = /^(?:starts|stays) in (.*)/.exec(text)?.[1].split(" and ") ?? [];
    if (rule && !rule.includes("is refused")) {
      await check(why.locator(".fired code", { hasText: rule })).toHaveCount(1);
      if (isLastOfTick) states.push(to);
    }
    for (const state of states)
      await check(page.locator(".timeline dd", { hasText: shortName(state) })).toHaveCount(1);
    const [, action, count] = /^does (.*?)(?:, (\d+) times( up to .*)?)?$/.exec(text) ?? [];
    if (action)
      await check(why).toContainText(
        `Did ${action}${count && !/up to/.test(text) ? `, ${count} times` : ""}`,
      );
  }

  const lines = session.trimEnd().split("\n");
  let end = 0;
  for (const [index, line] of lines.entries()) {
    if (line.startsWith(">")) {
      await stepTo(end);
      end += await type(line.slice(2));
    } else {
      const prefix = `${line.split(":")[0]}:`;
      await expectPrinted(
        line,
        !lines.slice(index + 1).some((later) => later.startsWith(prefix) && /->/.test(later)),
      );
    }
  }
  await stepTo(end);
}
