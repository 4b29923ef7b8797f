// A tree as SVG, drawn at a size at which all of it can be read.
import { Drawing, drawMark, fullSpacing, type Scene } from "../tree/draw";
import { ALL_KINDS, KINDS } from "../tree/kinds";
import type { Branch } from "../tree/layout";
import { currentPalette, svgElement, svgPen, type Palette } from "../tree/pen";

const MARGIN = 16;
const KEY_WIDTH = 100;
const KEY_HEIGHT = 32;
// Programs that read SVG give up on more. A larger tree is drawn closer, and so as marks.
const MAX_PIXELS = 30_000;

export function treeElement<T extends Branch<T>>(
  scene: Scene<T>,
  title: string,
  palette: Palette,
): SVGElement {
  const { columns, levels, places } = scene.layout;
  const full = fullSpacing(scene);
  const column = Math.min(full.column, MAX_PIXELS / columns);
  const level = Math.min(full.level, MAX_PIXELS / levels);
  const present = new Set(places.map(({ node }) => scene.kindOf(node)));
  const kinds = ALL_KINDS.filter((kind) => present.has(kind));
  const width = Math.ceil(Math.max(columns * column, kinds.length * KEY_WIDTH) + 2 * MARGIN);
  const height = Math.ceil(levels * level + 2 * MARGIN + KEY_HEIGHT);

  const svg = svgElement("svg", {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "stroke-linejoin": "round",
  });
  svg.append(
    svgElement("title", {}, title),
    svgElement("rect", { width, height, fill: palette("surface") }),
  );
  const pen = svgPen(svg, palette);
  const left = (width - (columns - 1) * column) / 2;
  new Drawing(pen, scene, { width, height, left, top: MARGIN + level / 2, column, level }).draw();
  kinds.forEach((kind, index) => {
    const [x, y] = [MARGIN + 8 + index * KEY_WIDTH, height - KEY_HEIGHT / 2];
    drawMark(pen, kind, [{ x, y }], 5);
    pen.text(KINDS[kind].label, x + 12, y, {
      colour: "muted",
      size: 12,
      font: "sans",
      align: "start",
    });
  });
  return svg;
}

export function treeFile<T extends Branch<T>>(scene: Scene<T>, title: string): string {
  const text = new XMLSerializer().serializeToString(treeElement(scene, title, currentPalette()));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${text}\n`;
}
