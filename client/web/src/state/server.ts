// What the server has: its catalog, its strategies, and who it takes the user to be.
import { batch, signal } from "@preact/signals";
import type { Caller, Puzzle, Strategy } from "#messages";
import { call, token } from "../api/gateway";
import { keep } from "./storage";

export const strategies = signal<Strategy[]>([]);
export const caller = signal<Caller | undefined>(undefined);

/** Every effect that calls the server reads this counter, so raising it retries them all. */
export const attempt = signal(0);

export function retry(): void {
  attempt.value++;
}

export async function greet(): Promise<void> {
  const [listed, page] = await Promise.all([
    call("SolverService/ListStrategies", {}),
    call("CatalogService/ListPuzzles", { page_size: 1 }),
  ]);
  strategies.value = listed.strategies;
  caller.value = page.caller;
}

/** Gives the catalog in small pages, since the server draws each puzzle's start for it. */
export async function* listCatalog(abort: AbortSignal): AsyncGenerator<Puzzle[]> {
  let page_token = "";
  do {
    const request = { page_size: 24, page_token, details: true };
    const page = await call("CatalogService/ListPuzzles", request, abort);
    yield page.puzzles;
    page_token = page.next_page_token;
  } while (page_token);
}

/** A lab's computers are shared, so a token outlives its tab only when the user says so. */
export function setToken(value: string, remember: boolean): void {
  keep("token", value || undefined, "sessionStorage");
  keep("token", remember && value ? value : undefined);
  batch(() => {
    token.value = value;
    caller.value = undefined;
    retry();
  });
}
