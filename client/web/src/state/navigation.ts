// The address's fragment: `#VIEW`, and in a link `#VIEW?puzzle=NAME&SETTING=VALUE`.
// A fragment never reaches the server, so a link may carry a whole source.
import { signal } from "@preact/signals";
import lz from "lz-string";
import { obstacle } from "../api/gateway";
import { toRules } from "./drafts";
import { attempt, greet } from "./server";
import { pack, unpack } from "./storage";
import { openNamed, openRules, report, restore, rules, settings } from "./workspace";

export const VIEWS = ["gallery", "rules", "search", "solution", "compare", "play"] as const;
export type View = (typeof VIEWS)[number];

const FIRST_PUZZLE = "missionaries";

export const view = signal<View>("search");

export function go(next: View): void {
  view.value = next;
  location.hash = next;
}

export function link(): string {
  const { name = "", source = "", draft } = rules.value ?? {};
  // A puzzle under a student's name may be closed to whoever gets the link.
  const byName = name && !draft && !name.includes("/");
  const given = Object.entries(settings.value).filter(([, value]) => value !== "");
  const query = pack({
    ...(byName ? { puzzle: name } : { source: lz.compressToEncodedURIComponent(source) }),
    ...Object.fromEntries(given),
    ...(byName ? {} : { length: String(source.length) }),
  });
  return new URL(`#${view.value === "gallery" ? "search" : view.value}?${query}`, location.href)
    .href;
}

async function openLink(query: string): Promise<void> {
  const { puzzle, source, length, ...initial } = unpack(query);
  if (puzzle) return openNamed(puzzle, initial);
  // Mail and chat cut long links short. The length goes last, so that a cut link is detected.
  const text = lz.decompressFromEncodedURIComponent(source ?? "") as string | null;
  if (text === null || String(text.length) !== length) {
    throw new Error("This link is incomplete. Ask for it again, and copy all of it.");
  }
  openRules(toRules({ source: text }), initial);
}

async function follow(): Promise<void> {
  const [, name, query] = /^#?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  view.value = VIEWS.find((known) => known === name) ?? "search";
  if (query) {
    await openLink(query);
    history.replaceState(null, "", `#${view.value}`);
  } else if (!rules.value && !(await restore())) {
    await openNamed(FIRST_PUZZLE);
  }
}

function followOrBrowse(): void {
  follow().catch((error: unknown) => {
    report(error);
    if (!obstacle.value && !rules.value) view.value = "gallery";
  });
}

/** Follows the address now, when it changes, and on each new attempt to reach the server. */
export function startNavigation(): void {
  addEventListener("hashchange", followOrBrowse);
  attempt.subscribe(() => {
    greet().catch(report);
    followOrBrowse();
  });
}
