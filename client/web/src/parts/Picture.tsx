// A state's picture, or the pictures of the states that are still possible.
import { max, sum } from "d3-array";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Picture, PictureRow } from "#messages";
import { stateText, type Shown } from "../tree/sketch";
import { count, plural } from "../words";
import { animateCells, type Cells } from "./motion";

const TINTS = ["good", "path", "cut", "bad", "accent", "expanded"];
const MEASURED_FRAMES = 50;
// A lone line or row that is longer, in characters, is wrapped. In a grid each cell has its place.
const WRAP = 26;
// As in picture.css: a cell's padding and gap in characters, and heights in ems.
const [CELL_PADDING, CELL_HEIGHT, LINE_HEIGHT, BLOCK_GAP, CHARACTER] = [2, 1.95, 1.25, 0.4, 0.62];

function kindOf(text: string): string {
  if (/^[\s.]*$/.test(text)) return "blank";
  if (text === "#") return "wall";
  return Array.from(text).length > 1 || /\d/.test(text) ? "plain" : "sign";
}

// The same sign always has the same tint, so that a piece can be followed by eye.
const tintOf = (text: string) => `var(--${TINTS[(text.codePointAt(0) ?? 0) % TINTS.length] ?? ""})`;

/** Lines that follow each other, or the rows of one `show`. */
function blocksOf({ rows }: Picture): PictureRow[][] {
  const blocks: PictureRow[][] = [];
  for (const row of rows) {
    const block = blocks.at(-1);
    if (block?.[0]?.line === row.line && (row.line || block[0].block === row.block))
      block.push(row);
    else blocks.push([row]);
  }
  return blocks;
}

/** A block's greatest extent over several pictures, so that it holds still from one to the next. */
interface Extent {
  rows: number;
  /** Each column's width in characters. A single column is text, which boxes would only cut up. */
  widths: number[];
}

function extentsOf(pictures: Picture[]): Extent[] {
  const extents: Extent[] = [];
  for (const picture of pictures) {
    blocksOf(picture).forEach((rows, index) => {
      const extent = (extents[index] ??= { rows: 0, widths: [1] });
      extent.rows = Math.max(extent.rows, rows.length);
      for (const { cells } of rows) {
        cells.forEach((cell, column) => {
          extent.widths[column] = Math.max(extent.widths[column] ?? 1, cell.length);
        });
      }
    });
  }
  return extents;
}

/** The approximate size in ems, for choosing a font size at which the picture fits. */
function sizeOf({ rows, widths }: Extent): { width: number; height: number; wraps: boolean } {
  const isText = widths.length === 1;
  const whole = sum(widths, (width) => width + (isText ? 0 : CELL_PADDING));
  const wraps = rows === 1 && whole > 1.5 * WRAP;
  const width = wraps ? Math.max(WRAP, Math.sqrt(whole * 10)) : whole;
  const lines = wraps ? Math.ceil((1.2 * whole) / width) : rows;
  return {
    width: width * CHARACTER,
    height: lines * (isText ? LINE_HEIGHT : CELL_HEIGHT) + BLOCK_GAP,
    wraps,
  };
}

/** What a click on a cell does, if anything. */
export type CellAction = (row: PictureRow, column: number) => (() => void) | undefined;

interface BlockProps {
  rows: PictureRow[];
  extent: Extent;
  actionOf?: CellAction;
}

function Block({ rows, extent, actionOf }: BlockProps) {
  const { width, wraps } = sizeOf(extent);
  const wrapping = wraps ? { class: "wrapped", style: { maxWidth: `${width}em` } } : {};
  const columns = max(rows, ({ cells }) => cells.length) ?? 0;
  if (columns <= 1)
    return <pre {...wrapping}>{rows.map((row) => row.cells.join("")).join("\n")}</pre>;
  return (
    <div class="cells" style={{ gridTemplateColumns: `repeat(${columns}, auto)` }} {...wrapping}>
      {rows.flatMap((row) =>
        Array.from({ length: columns }, (_, column) => {
          const cell = row.cells[column];
          if (cell === undefined) return <span />;
          const action = actionOf?.(row, column);
          return (
            <span
              class={`cell ${kindOf(cell)}${action ? " playable" : ""}`}
              onClick={action}
              style={{ "--characters": extent.widths[column] ?? 1, "--tint": tintOf(cell) }}
            >
              {cell}
            </span>
          );
        }),
      )}
    </div>
  );
}

interface FigureProps {
  shown: Shown;
  /** The most possible states to draw. */
  most?: number;
  /** The other frames of an animation. */
  among?: Shown[];
  actionOf?: CellAction;
}

/** Fills the room that its parent gives it. */
export function Figure({ shown, most = 16, among = [], actionOf }: FigureProps) {
  const { possible, state } = shown;
  const picturesOf = (frame: Shown) =>
    frame.possible?.pictures.slice(0, most) ?? (frame.picture ? [frame.picture] : []);
  const pictures = picturesOf(shown);
  const frames = [shown, ...among.slice(0, MEASURED_FRAMES), ...among.slice(-1)].map(picturesOf);
  const extents = extentsOf(frames.flat());
  const width = max(extents, (extent) => sizeOf(extent).width) ?? WRAP * CHARACTER;
  const height = sum(extents, (extent) => sizeOf(extent).height) || 1;
  const amount = max(frames, (frame) => frame.length) || 1;
  // The elements that hold a picture are about twice as wide as high.
  const down = Math.min(amount, Math.round(Math.sqrt((amount * width) / (2 * height))) || 1);
  const across = Math.ceil(amount / down);
  const style = {
    "--across": Math.min(across, pictures.length) || 1,
    "--wide": across * (width + 1),
    "--high": Math.ceil(amount / across) * (height + 0.6),
  };
  return (
    <div class={possible ? "figure several" : "figure"} style={style}>
      <div class="pictures">
        {pictures.map((picture) => (
          <div class="picture">
            {blocksOf(picture).map(
              (rows, index) =>
                extents[index] && <Block rows={rows} extent={extents[index]} actionOf={actionOf} />,
            )}
            {picture.truncated && <p class="caption">Cut to the size limit</p>}
          </div>
        ))}
        {pictures.length === 0 && state && <p>{stateText(state)}</p>}
      </div>
      {possible && (
        <p class="caption">
          {possible.count === 0
            ? "No state is left: every bell has rung"
            : plural(possible.count, "possible state")}
          {possible.count > pictures.length && `, ${count(pictures.length)} shown`}
        </p>
      )}
    </div>
  );
}

/** A large picture that moves when its state changes. */
export function Stage(props: FigureProps) {
  const element = useRef<HTMLDivElement>(null);
  const cells = useRef<Cells>([]);
  useLayoutEffect(() => {
    if (element.current) cells.current = animateCells(element.current, cells.current);
  }, [props.shown]);
  return (
    <div class="stage" ref={element}>
      <Figure {...props} />
    </div>
  );
}
