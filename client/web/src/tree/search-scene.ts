// A search's tree as it stood at a cursor.
import type { Run } from "../state/run";
import { decimal } from "../words";
import type { Scene } from "./draw";
import type { Kind } from "./kinds";
import { layOut, type Layout } from "./layout";
import { solutionNodes } from "./solution-nodes";
import { generatedCount, isShown, momentOf, type Moment, type Pass, type TraceNode } from "./trace";

/** A backed-up value, with the sign of a bound where it is only that. */
export function valueText({ value, why }: Moment): string {
  if (value === undefined) return "";
  return (why === "at most" ? "≤ " : why === "at least" ? "≥ " : "") + decimal(value);
}

const layouts = new WeakMap<Pass, { key: string; layout: Layout<TraceNode> }>();

// Room is made for up to twice the nodes that there are. So the first steps are drawn large, nodes
// keep still from one step to the next, and a long playback is laid out only a few times.
function layoutAt(pass: Pass, cursor: number, hidden: readonly Kind[]): Layout<TraceNode> {
  const room = 2 ** Math.ceil(Math.log2(Math.max(16, generatedCount(pass, cursor))));
  const horizon = Math.min(room, pass.nodes.length);
  const key = `${horizon} ${hidden.join()}`;
  let known = layouts.get(pass);
  if (known?.key !== key) {
    const layout = layOut(pass.roots, (node) => node.index < horizon && isShown(node, hidden));
    known = { key, layout };
    layouts.set(pass, known);
  }
  return known.layout;
}

export function searchScene(run: Run, cursor: number, hidden: readonly Kind[]): Scene<TraceNode> {
  const { trace } = run;
  const { task, heuristic } = run.started.value ?? {};
  const isGame = task === "TASK_GAME";
  const pass = trace.passAt(cursor);
  const hasValues = isGame || task === "TASK_POLICY" || task === "TASK_BRANCHING_PLAN";

  const isFinal = cursor >= (isGame ? trace.endOf(pass) : trace.events.length);
  return {
    layout: layoutAt(pass, cursor, hidden),
    kindOf: (node) => momentOf(node, cursor)?.kind,
    hasNotes: hasValues || trace.hasCosts || Boolean(heuristic),
    noteOf(node) {
      const moment = momentOf(node, cursor);
      if (!moment || moment.kind === "illegal") return "";
      if (hasValues) return valueText(moment);
      const cost = decimal(node.shown.cost);
      return heuristic && moment.estimate !== undefined
        ? `${cost}+${decimal(moment.estimate)}`
        : cost;
    },
    solution: isFinal ? solutionNodes(trace, pass, run.solutions.value) : new Set(),
  };
}
