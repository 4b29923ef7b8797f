// One search on the server, and all that it has sent so far.
import { signal } from "@preact/signals";
import type { Result, Solution, SolveRequest, SolveResponse, Started, Stats } from "#messages";
import { messageOf, solve, type Sparse } from "../api/gateway";
import { Trace } from "../tree/trace";

// A solution may have millions of steps, each with a picture.
const MAX_KEPT_STEPS = 10_000;
const MAX_SAMPLES = 400;

export interface KeptSolution extends Solution {
  /** The solution's true number of steps, of which `steps` may hold only the first. */
  length: number;
}

/** The start and each step of a path, as the frames of an animation. */
export function framesOf({ start, steps }: Solution) {
  return [
    { shown: start ?? {}, action: "start", caption: "The start" },
    ...steps.map((step, index) => ({
      shown: step,
      action: step.action,
      caption: `${index + 1}. ${step.action}`,
    })),
  ];
}

export class Run {
  readonly trace = new Trace();
  /** Changes when `trace` grows. */
  readonly events = signal(0);
  readonly started = signal<Started | undefined>(undefined);
  /** The counts over time, the latest last. */
  readonly samples = signal<Stats[]>([]);
  readonly solutions = signal<KeptSolution[]>([]);
  readonly result = signal<Result | undefined>(undefined);
  readonly status = signal<"running" | "ended" | "cancelled" | "failed">("running");
  readonly failure = signal("");

  /** What was sent. */
  request: Sparse<SolveRequest> = {};

  private readonly abort = new AbortController();
  private unfinished?: KeptSolution;

  /** Starts at once. What `request` throws is shown as the run's failure. */
  constructor(request: () => Sparse<SolveRequest>) {
    this.read(request).catch((error: unknown) => {
      if (this.abort.signal.aborted) return;
      this.abort.abort();
      this.failure.value = messageOf(error);
      this.status.value = "failed";
    });
  }

  get running(): boolean {
    return this.status.value === "running";
  }

  get stats(): Stats | undefined {
    return this.samples.value.at(-1);
  }

  /** Whether the search has done more than its trace holds. */
  get outranTrace(): boolean {
    return (
      this.result.value?.trace_truncated ??
      this.events.value >= Number(this.request.trace?.max_nodes)
    );
  }

  cancel(): void {
    if (this.status.peek() !== "running") return;
    this.abort.abort();
    this.status.value = "cancelled";
  }

  private async read(request: () => Sparse<SolveRequest>): Promise<void> {
    this.request = request();
    for await (const message of solve(this.request, this.abort.signal)) this.take(message);
    this.status.value = "ended";
  }

  private take({ started, nodes, progress, solution, result }: SolveResponse): void {
    if (started) this.started.value = started;
    if (nodes) {
      const isGame = this.started.value?.task === "TASK_GAME";
      for (const node of nodes.items) this.trace.add(node, isGame);
      this.events.value = this.trace.events.length;
    }
    if (solution) this.join(solution);
    const stats = (progress ?? result)?.stats;
    if (stats && this.started.value) {
      const samples = this.samples.value;
      const kept = samples.length < MAX_SAMPLES ? samples : samples.filter((_, i) => i % 2 === 0);
      this.samples.value = [...kept, stats];
    }
    if (result) this.result.value = result;
  }

  private join(piece: Solution): void {
    const whole = this.unfinished ?? { ...piece, steps: [], policy: undefined, length: 0 };
    whole.length += piece.steps.length;
    whole.steps.push(...piece.steps.slice(0, MAX_KEPT_STEPS - whole.steps.length));
    if (piece.policy) {
      const { nodes = [], roots = [], cyclic = false } = whole.policy ?? {};
      whole.policy = {
        nodes: nodes.concat(piece.policy.nodes),
        roots: roots.concat(piece.policy.roots),
        cyclic: cyclic || piece.policy.cyclic,
      };
    }
    this.unfinished = piece.more ? whole : undefined;
    if (!piece.more) this.solutions.value = [...this.solutions.value, whole];
  }
}
