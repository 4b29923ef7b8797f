// A policy's table, unfolded into a tree. A node that is shared is spelled out once.
import type { Policy, PolicyNode } from "#messages";
import type { Scene } from "./draw";
import { layOut, type Branch } from "./layout";

// A policy may have millions of nodes; the command line prints them all.
const MAX_NODES = 5_000;

export interface Decision extends Branch<Decision> {
  shown: PolicyNode;
  /** Whether this node is spelled out elsewhere. */
  repeats: boolean;
  /** A number for a node that others refer to. */
  number?: number;
}

export interface PolicyScene extends Scene<Decision> {
  roots: Decision[];
  truncated: boolean;
}

export function instruction({ shown, repeats, number }: Decision): string {
  if (!shown.action) return "solved";
  if (number === undefined) return shown.action;
  return repeats ? `go to (${number})` : `(${number}) ${shown.action}`;
}

export function policyScene(policy: Policy): PolicyScene {
  const byId = new Map(policy.nodes.map((entry) => [entry.id, entry]));
  const seen = new Set<number>();
  const all: Decision[] = [];
  let truncated = false;
  const unfold = (id: number, label: string, parent?: Decision): Decision[] => {
    const shown = byId.get(id);
    truncated ||= all.length >= MAX_NODES;
    if (!shown || truncated) return [];
    const decision = { parent, children: [], label, shown, repeats: seen.has(id) };
    seen.add(id);
    all.push(decision);
    return [decision];
  };
  const roots = policy.roots.flatMap((id) => unfold(id, ""));
  for (const decision of all) {
    if (decision.repeats) continue;
    decision.children = decision.shown.branches.flatMap(({ node, observation }) =>
      unfold(node, observation, decision),
    );
  }
  const shared = new Set(
    all.filter(({ repeats, shown }) => repeats && shown.action).map(({ shown }) => shown),
  );
  const numbers = new Map([...shared].map((shown, index) => [shown, index + 1]));
  const layout = layOut(roots, () => true);
  for (const decision of all) {
    decision.number = numbers.get(decision.shown);
    layout.caption = Math.max(layout.caption, instruction(decision).length);
  }
  return {
    roots,
    truncated,
    layout,
    kindOf: ({ shown, repeats }) => (!shown.action ? "goal" : repeats ? "duplicate" : "expanded"),
    noteOf: instruction,
    hasNotes: true,
    solution: new Set(),
  };
}
