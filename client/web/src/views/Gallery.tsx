// The catalog with pictures, and the user's drafts.
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Puzzle } from "#messages";
import { call } from "../api/gateway";
import template from "../editor/template.puzzle";
import { Button, IconButton } from "../parts/Button";
import { Figure } from "../parts/Picture";
import { discardDraft, draftsChanged, listDrafts, toRules, type Rules } from "../state/drafts";
import { go } from "../state/navigation";
import { attempt, caller, listCatalog, retry } from "../state/server";
import { openNamed, openRules, report } from "../state/workspace";
import { kindOfPuzzle } from "../words";

function edit(rules: Rules): void {
  openRules(rules);
  go("rules");
}

function Card({ puzzle }: { puzzle: Puzzle }) {
  const { name, title, description, error, start, etag, built_in } = puzzle;
  const open = () => openNamed(name).then(() => go(error ? "rules" : "search"), report);
  const remove = () => {
    if (confirm(`Delete ${name} from the server?`))
      call("CatalogService/DeletePuzzle", { name, etag }).then(retry, report);
  };
  return (
    <li class="card">
      <div class="thumbnail" aria-hidden="true">
        {start && <Figure shown={start} most={4} />}
      </div>
      <h3>
        <Button onClick={() => void open()}>{title || name}</Button>
      </h3>
      <p class={error ? "fault" : "description"}>{error || description}</p>
      <footer>
        <code>{name}</code>
        <span class="tag">{error ? "Broken" : kindOfPuzzle(puzzle)}</span>
      </footer>
      {!built_in && caller.value?.may_write && name.startsWith(caller.value.write_prefix) && (
        <IconButton icon="close" label={`Delete ${name}`} onClick={remove} />
      )}
    </li>
  );
}

function Shelf({ title, children }: { title: string; children: JSX.Element[] }) {
  if (children.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <ul class="cards">{children}</ul>
    </section>
  );
}

function DraftCard({ edited, ...draft }: Rules & { edited: Date }) {
  const title =
    /^(?:blind puzzle|puzzle|game) +(["'])(.+?)\1/m.exec(draft.source)?.[2] ?? "Untitled";
  const discard = () => {
    if (confirm(`Discard your draft of ${title}?`)) discardDraft(draft.draft);
  };
  return (
    <li class="card">
      <h3>
        <Button onClick={() => edit(draft)}>{title}</Button>
      </h3>
      <footer>
        Edited {edited.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
      </footer>
      <IconButton icon="close" label={`Discard ${title}`} onClick={discard} />
    </li>
  );
}

// Shown at once on coming back, while the server is asked again.
let lastListing: Puzzle[] = [];

function useCatalog(): Puzzle[] {
  const [puzzles, setPuzzles] = useState(lastListing);
  useEffect(() => {
    const abort = new AbortController();
    const load = async () => {
      let listed: Puzzle[] = [];
      for await (const page of listCatalog(abort.signal)) {
        listed = listed.concat(page);
        setPuzzles((lastListing = listed));
      }
    };
    load().catch((error: unknown) => {
      if (!abort.signal.aborted) report(error);
    });
    return () => abort.abort();
  }, [attempt.value]);
  return puzzles;
}

export function Gallery() {
  const [filter, setFilter] = useState("");
  const wanted = filter.trim().toLowerCase();
  const found = useCatalog().filter((puzzle) =>
    [puzzle.name, puzzle.title, puzzle.description, kindOfPuzzle(puzzle)]
      .join(" ")
      .toLowerCase()
      .includes(wanted),
  );
  const drafts = useMemo(listDrafts, [draftsChanged.value]);
  const card = (puzzle: Puzzle) => <Card key={puzzle.name} puzzle={puzzle} />;
  return (
    <div class="gallery">
      <header>
        <h1>Choose a puzzle</h1>
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <Button icon="plus" class="primary" onClick={() => edit(toRules({ source: template }))}>
          New puzzle
        </Button>
      </header>
      <Shelf title="Your drafts">
        {drafts.map((draft) => (
          <DraftCard key={draft.draft} {...draft} />
        ))}
      </Shelf>
      <Shelf title="Saved on this server">
        {found.filter(({ built_in }) => !built_in).map(card)}
      </Shelf>
      <Shelf title="Built in">{found.filter(({ built_in }) => built_in).map(card)}</Shelf>
      {wanted && found.length === 0 && <p class="hint">No puzzle matches.</p>}
    </div>
  );
}
