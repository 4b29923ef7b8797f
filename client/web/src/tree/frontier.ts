// The nodes that wait at a cursor, in the order in which the search will take them.
import { ascending } from "d3-array";
import { momentOf, type Moment, type Trace, type TraceNode } from "./trace";

export interface Waiting {
  node: TraceNode;
  moment: Moment;
}

export function frontierAt(trace: Trace, cursor: number): Waiting[] {
  const waiting: Waiting[] = [];
  for (const node of trace.passAt(cursor).nodes) {
    const moment = momentOf(node, cursor);
    if (!moment) break;
    if (moment.kind === "frontier") waiting.push({ node, moment });
  }
  return waiting.sort(
    (a, b) =>
      ascending(a.moment.frontier_key ?? "", b.moment.frontier_key ?? "") ||
      Number(a.node.id) - Number(b.node.id),
  );
}
