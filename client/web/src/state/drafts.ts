// Rules that the user has edited. Each draft has its own key, so that tabs keep out of each
// other's way.
import { signal } from "@preact/signals";
import { keep, keysUnder, pack, recall, unpack, type Texts } from "./storage";

export interface Rules {
  source: string;
  /** The name and etag of the stored puzzle that the rules came from; empty if none. */
  name: string;
  etag: string;
  /** The draft's id; empty until the rules are edited. */
  draft: string;
}

export function toRules({ source = "", name = "", etag = "", draft = "" }: Texts): Rules {
  return { source, name, etag, draft };
}

export const draftsChanged = signal(0);
addEventListener("storage", () => draftsChanged.value++);

/** The latest first. */
export function listDrafts(): (Rules & { edited: Date })[] {
  return keysUnder("draft.")
    .map((key) => unpack(recall(key)))
    .map((texts) => ({ ...toRules(texts), edited: new Date(Number(texts.edited)) }))
    .sort((a, b) => b.edited.getTime() - a.edited.getTime());
}

export function keepDraft(rules: Rules): void {
  keep(`draft.${rules.draft}`, pack({ ...rules, edited: String(Date.now()) }));
  draftsChanged.value++;
}

export function discardDraft(draft: string): void {
  keep(`draft.${draft}`, undefined);
  draftsChanged.value++;
}
