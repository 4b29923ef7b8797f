import { download, slug } from "../export/download";
import { handout } from "../export/handout";
import { treeFile } from "../export/svg";
import type { Run } from "../state/run";
import type { Scene } from "../tree/draw";
import type { Branch } from "../tree/layout";
import { Button } from "./Button";

/** The buttons that save a tree, where there is one, and the page to hand in. */
export function Exports<T extends Branch<T>>({ run, scene }: { run: Run; scene?: Scene<T> }) {
  const { title = "", strategy = "" } = run.started.value ?? {};
  const name = slug(`${title} ${strategy}`);
  return (
    <div class="actions">
      {scene && (
        <Button
          icon="download"
          class="quiet"
          title="Save the tree as it is now"
          onClick={() => download(`${name}.svg`, "image/svg+xml", treeFile(scene, title))}
        >
          SVG
        </Button>
      )}
      <Button
        icon="download"
        class="quiet"
        title="Save one page with the rules, the solution and the counts"
        disabled={!run.result.value}
        onClick={() => download(`${name}.html`, "text/html", handout(run))}
      >
        HTML
      </Button>
    </div>
  );
}
