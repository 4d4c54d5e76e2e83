// Drawing what frames the logs: well headers with their scales, and depths.

import { camera, depthY, levelAt, mdOf, yOf, AXIS, DEPTH_WIDTH, HEAD, NAME_HEIGHT } from "./layout.js";
import { box, line, roundStep, short, text, ACCENT, FRAME, MUTED } from "./paint.js";
import { state, view } from "./state.js";

const TOP = 6;
const SCALE_HEIGHT = 25;

export function drawHeader(context, { column, slots, left, right }) {
  const width = right - left;
  const scales = TOP + NAME_HEIGHT;
  const share = view().shares?.get(column.well);
  const remark = [share && `${Math.round(100 * share)}% of the support`, column.finished && "finished", column.hanging.note].filter(Boolean).join(" · ");
  box(context, left, TOP, width + 1, NAME_HEIGHT, state.selected?.well === column.well ? ACCENT : "#2a3b4a");
  const style = { align: "center", most: width - 34 };
  text(context, column.well, left + width / 2, TOP + (remark ? 9.5 : 15), { ...style, bold: true, size: 12, colour: "#fff" });
  text(context, remark, left + width / 2, TOP + 21.5, { ...style, size: 9.5, colour: column.hanging.note ? "#f5c878" : "#b9c7d3" });
  if (state.tab === "section") text(context, "×", right - 9, TOP + 14, { size: 14, colour: "#a9b8c5", align: "center" });

  drawFrame(context, { slots, left, right }, scales, HEAD);
  box(context, left, HEAD - 1, width, 1, FRAME);
  const small = { size: 10, colour: MUTED, align: "center" };
  text(context, "MD", left + DEPTH_WIDTH / 2, HEAD - 32, small);
  text(context, state.field.unit, left + DEPTH_WIDTH / 2, HEAD - 19, small);
  if (!column.logged) text(context, "No log", left + (width + DEPTH_WIDTH) / 2, HEAD - 26, small);
  for (const slot of slots) {
    const middle = left + slot.left + slot.width / 2 + 0.5;
    if (slot.track.title) text(context, slot.track.title, middle, HEAD - 26, { ...small, upright: true, most: 48 });
    slot.track.curves?.forEach((curve, row) => drawScale(context, curve, middle, slot.width, HEAD - 13 - row * SCALE_HEIGHT));
  }
}

export function drawFrame(context, { slots, left, right }, top = HEAD, base = camera.height) {
  for (const x of [left, ...slots.map((slot) => left + slot.left), right]) box(context, x, top, 1, base - top, FRAME);
}

function drawScale(context, { name, unit, scale }, middle, width, y) {
  const reach = width / 2 - 3;
  const small = { size: 9, colour: MUTED, most: reach - 2 }; // so that the two ends never touch
  text(context, name, middle, y - 6, { size: 10, bold: true, colour: scale.colour, align: "center", most: width - 4 });
  line(context, [[middle - reach, y + 0.5], [middle + reach, y + 0.5]], scale.colour);
  text(context, short(scale.left), middle - reach, y + 7, small);
  text(context, short(scale.right), middle + reach, y + 7, { ...small, align: "right" });
  if (width > 62 + 6 * unit.length) text(context, unit, middle, y + 7, { ...small, align: "center" });
}

export function drawDistance(context, one, other, words) {
  text(context, words, (one.right + other.left) / 2, HEAD - 10, { size: 10, colour: MUTED, align: "center" });
}

export function drawDepths(context, { column, left }) {
  const { metres } = state.field;
  const [first, last] = [HEAD, camera.height].map((y) => mdOf(column, levelAt(y)) / metres);
  let above = -Infinity;
  for (const depth of ticks(first, last, 44)) {
    const y = Math.round(depthY(column, depth * metres));
    if (y - above < 14) continue; // where the hole flattens
    above = y;
    text(context, short(depth), left + DEPTH_WIDTH / 2 - 1, y, { size: 10, align: "center", most: DEPTH_WIDTH - 8 });
    box(context, left + DEPTH_WIDTH - 3, y, 3, 1, MUTED);
  }
}

export function drawAxis(context) {
  const { metres, unit } = state.field;
  box(context, 0, 0, AXIS, camera.height, "#fff");
  for (const depth of ticks(levelAt(HEAD + 4) / metres, levelAt(camera.height) / metres, 56)) {
    const y = Math.round(yOf(depth * metres));
    text(context, short(depth), AXIS - 8, y, { size: 10.5, colour: MUTED, align: "right" });
    box(context, AXIS - 5, y, 4, 1, FRAME);
  }
  const title = new Map([["md", "Measured depth"], ["tvdss", "TVDSS"]]).get(state.datum) ?? `Vertical depth below ${state.datum}`;
  text(context, `${title} (${unit})`, 12, (HEAD + camera.height) / 2, { align: "center", upright: true });
}

/** Return round depths in the user's unit, at least this many pixels apart in a vertical hole. */
function ticks(first, last, pixels) {
  const step = roundStep(pixels / camera.scale / state.field.metres);
  const start = Math.ceil(first / step);
  return Array.from({ length: Math.min(500, Math.floor(last / step) - start + 1) }, (_, at) => (start + at) * step);
}
