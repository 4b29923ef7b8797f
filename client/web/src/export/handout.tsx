// One page that needs nothing else: the rules, the settings, the solution and the counts.
// It is built as elements and then written out, so users' text is never read as markup.
import { render } from "preact";
import type { Policy } from "#messages";
import { Figure } from "../parts/Picture";
import { PolicyOutline } from "../parts/PolicyOutline";
import { Facts, Summary } from "../parts/Summary";
import { framesOf, type KeptSolution, type Run } from "../state/run";
import { puzzle } from "../state/workspace";
import { policyScene } from "../tree/policy-scene";
import { count } from "../words";
import { treeElement } from "./svg";

// The build puts slides.ts and handout.css here, as text.
declare const HANDOUT_SCRIPT: string;
declare const HANDOUT_STYLE: string;

// Keeps the file small enough to mail.
const MAX_SLIDES = 1_000;

function Slides({ solution }: { solution: KeptSolution }) {
  const frames = framesOf(solution).slice(0, MAX_SLIDES + 1);
  const [, ...steps] = frames;
  return (
    <section id="slides">
      <h2>Solution</h2>
      {frames.map(({ shown, caption }, index) => (
        <div class="slide" hidden={index > 0}>
          <div class="stage">
            <Figure shown={shown} among={frames.map((frame) => frame.shown)} />
          </div>
          <p>{caption}</p>
        </div>
      ))}
      <div class="transport">
        <button id="back">Back</button>
        <button id="play" class="primary">
          Play
        </button>
        <button id="forward">Forward</button>
        <input id="position" type="range" aria-label="Step" max={steps.length} />
      </div>
      <ol class="plan">
        {steps.map(({ action }) => (
          <li>{action}</li>
        ))}
      </ol>
      {steps.length < solution.length && (
        <p class="hint">
          These are the first {count(steps.length)} of {count(solution.length)} steps.
        </p>
      )}
    </section>
  );
}

function PolicyTree({ policy }: { policy: Policy }) {
  const scene = policyScene(policy);
  const draw = (holder: HTMLElement | null) =>
    holder?.append(treeElement(scene, "Policy", (name) => `var(--${name})`));
  return (
    <section>
      <h2>Policy</h2>
      <div class="drawing" ref={draw} />
      <PolicyOutline roots={scene.roots} />
      {scene.truncated && <p class="hint">The policy goes on beyond what is shown.</p>}
    </section>
  );
}

/** All that was asked for besides the rules and the strategy, since the counts depend on it. */
function settingsOf({
  request: { puzzle: spec, start, goal, strategy, limits, solutions },
}: Run): [string, string][] {
  const options = { ...strategy, name: "", heuristic: "" };
  const given = [spec?.params, { start, goal, ...options, ...limits, solutions: solutions?.mode }];
  return given
    .flatMap((group) => Object.entries(group ?? {}))
    .map(([name, value]) => [name, String((value as string | boolean | undefined) ?? "")]);
}

function Handout({ run }: { run: Run }) {
  const title = run.started.value?.title;
  const [solution] = run.solutions.value;
  return (
    <>
      <head>
        <meta charset="utf-8" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
        />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <style>{HANDOUT_STYLE}</style>
      </head>
      <body>
        <h1>{title}</h1>
        <p class="description">{puzzle.value?.description}</p>
        <Facts class="counters" rows={settingsOf(run)} />
        <section>
          <Summary run={run} />
        </section>
        {solution &&
          (solution.policy ? (
            <PolicyTree policy={solution.policy} />
          ) : (
            <Slides solution={solution} />
          ))}
        <section>
          <h2>Rules</h2>
          <pre class="source">{run.request.puzzle?.source}</pre>
        </section>
        <script>{HANDOUT_SCRIPT}</script>
      </body>
    </>
  );
}

export function handout(run: Run): string {
  // A document with no window runs no script and enforces no Content Security Policy.
  const page = document.implementation.createHTMLDocument().documentElement;
  page.replaceChildren();
  page.lang = "en";
  render(<Handout run={run} />, page);
  const text = `<!doctype html>\n${page.outerHTML}\n`;
  render(null, page);
  return text;
}
