// How a search stands or how it ended, and its counts.
import type { Run } from "../state/run";
import { counters, verdictOf, type Verdict } from "../words";
import { Message } from "./Message";

function verdictOfRun(run: Run): Verdict {
  const [result, started] = [run.result.value, run.started.value];
  if (result) return verdictOf(result, run.solutions.value[0]?.policy);
  if (run.status.value === "failed") {
    return {
      tone: "bad",
      headline: started ? "The search broke off" : "The search did not start",
      details: [run.failure.value],
    };
  }
  const working = started ? "Searching…" : "Waiting for the server…";
  return { tone: "open", headline: run.running ? working : "Cancelled", details: [] };
}

export type Fact = [label: string, value: string | undefined];

export function Facts({ rows, class: name = "facts" }: { rows: Fact[]; class?: string }) {
  return (
    <dl class={name}>
      {rows.map(
        ([label, value]) =>
          value && (
            <div>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Summary({ run }: { run: Run }) {
  const { tone, headline, details } = verdictOfRun(run);
  const { strategy = "", heuristic } = run.started.value ?? {};
  const method = heuristic ? `${strategy} with ${heuristic}` : strategy;
  // A message of several lines points into the source with a caret.
  const long = details.filter((text) => text.includes("\n"));
  const short = [method, ...details].filter((text) => text && !long.includes(text));
  return (
    <div class="summary">
      <div class={`verdict ${tone}`} role="status">
        <h2>{headline}</h2>
        <p>
          <Message text={short.join(" · ")} />
        </p>
        {long.map((text) => (
          <pre>{text}</pre>
        ))}
      </div>
      {run.started.value && <Facts class="counters" rows={counters(run.stats)} />}
    </div>
  );
}
