// A tree on a canvas, to be dragged, zoomed, clicked and walked with the arrow keys.
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { theme } from "../state/theme";
import { Camera } from "../tree/camera";
import { Drawing, type Scene } from "../tree/draw";
import type { Branch } from "../tree/layout";
import { canvasPen, currentPalette } from "../tree/pen";
import { IconButton } from "./Button";

const ZOOM_STEP = 1.8;
const CLICK_SLACK_PIXELS = 4;

interface TreeCanvasProps<T> {
  label: string;
  scene: Scene<T>;
  /** The selected node, which is ringed and kept in view. */
  marked?: T;
  onSelect: (node: T | undefined) => void;
  /** Content to show below the tree. */
  children?: ComponentChildren;
}

function neighbour<T extends Branch<T>>(
  scene: Scene<T>,
  from: T | undefined,
  key: string,
): T | undefined {
  const present = scene.layout.places.filter(({ node }) => scene.kindOf(node));
  const index = present.findIndex(({ node }) => node === from);
  if (index < 0) return present[0]?.node;
  if (key === "ArrowUp") return from?.parent;
  if (key === "ArrowDown") return present.find(({ node }) => node.parent === from)?.node;
  return present[index + (key === "ArrowLeft" ? -1 : 1)]?.node;
}

/** Gives the canvas one pixel for each of the screen's, and returns its size in CSS pixels. */
function clear(context: CanvasRenderingContext2D): DOMRect {
  const { canvas } = context;
  const box = canvas.getBoundingClientRect();
  for (const side of ["width", "height"] as const) {
    const pixels = Math.floor(box[side] * devicePixelRatio);
    if (canvas[side] !== pixels) canvas[side] = pixels;
  }
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, box.width, box.height);
  return box;
}

export function TreeCanvas<T extends Branch<T>>({
  label,
  scene,
  marked,
  onSelect,
  children,
}: TreeCanvasProps<T>) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [camera] = useState(() => new Camera(scene));
  const [, setRevision] = useState(0);
  const revealed = useRef<T>();
  const dragged = useRef<number>();
  const redraw = () => setRevision((revision) => revision + 1);
  const zoom = (factor: number, at?: [number, number]) => {
    camera.zoomBy(factor, ...(at ?? (marked && camera.pixelOf(marked)) ?? []));
    redraw();
  };
  const fit = () => {
    camera.fit();
    redraw();
  };

  useEffect(() => {
    const observer = new ResizeObserver(redraw);
    if (canvas.current) observer.observe(canvas.current);
    void document.fonts.ready.then(redraw);
    return () => observer.disconnect();
  }, []);
  useEffect(() => theme.subscribe(redraw), []);

  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    const { width, height } = clear(context);
    camera.look(scene, width, height);
    if (marked && marked !== revealed.current) camera.reveal(marked);
    revealed.current = marked;
    new Drawing(canvasPen(context, currentPalette()), scene, camera.frame).draw(marked);
  });

  const press = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.startsWith("Arrow")) onSelect(neighbour(scene, marked, event.key) ?? marked);
    else if (event.key === "+" || event.key === "=") zoom(ZOOM_STEP);
    else if (event.key === "-") zoom(1 / ZOOM_STEP);
    else if (event.key === "0") fit();
    else if (event.key === "Escape") onSelect(undefined);
    else return;
    event.preventDefault();
  };

  return (
    <div class="tree">
      <canvas
        ref={canvas}
        tabIndex={0}
        role="application"
        aria-label={`${label}. Arrow keys move between nodes; plus and minus zoom.`}
        onKeyDown={press}
        onWheel={(event) => {
          event.preventDefault();
          // A trackpad's pinch comes as small turns of the wheel with Control held.
          const turn = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
          zoom(2 ** (-turn / 200), [event.offsetX, event.offsetY]);
        }}
        onPointerDown={(event) => {
          dragged.current = 0;
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={({ movementX, movementY }) => {
          if (dragged.current === undefined) return;
          dragged.current += Math.hypot(movementX, movementY);
          camera.pan(movementX, movementY);
          redraw();
        }}
        onPointerUp={({ offsetX, offsetY }) => {
          if ((dragged.current ?? Infinity) < CLICK_SLACK_PIXELS)
            onSelect(camera.nodeAt(offsetX, offsetY));
        }}
        onLostPointerCapture={() => (dragged.current = undefined)}
        onDblClick={({ offsetX, offsetY }) => zoom(ZOOM_STEP ** 2, [offsetX, offsetY])}
      />
      <footer>
        <div class="narration">{children}</div>
        <IconButton icon="plus" label="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)} />
        <IconButton icon="fit" label="Show the whole tree" onClick={fit} />
      </footer>
    </div>
  );
}
