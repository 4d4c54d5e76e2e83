// Drawing zones and tops, with each pick's range and probability.

import { camera, depthY, AXIS, DEPTH_WIDTH, HEAD } from "./layout.js";
import { blend, box, clamp, line, polygon, tag, text, textWidth, INK, MUTED } from "./paint.js";
import { depthText, isSelected, lookUp, state } from "./state.js";

const CONTACT = "#1d7fd1";
const REFUSED = "#c2492f";
const DASHES = { given: [], accepted: [], picked: [7, 4], other: [2, 3] };
const PEAK = 24; // pixels that a probability curve reaches out from its well

const colourOf = (top) => state.colours.get(top) ?? MUTED;
const pale = (top, share) => blend(colourOf(top), "#ffffff", share);
const lineColour = (mark) => (mark.kind === "other" ? CONTACT : blend(colourOf(mark.top), "#000000", 0.3));

export function drawZones(context, { column, left, right }) {
  for (const zone of column.zones) {
    const [top, base] = [zone.top, zone.base].map((md) => clamp(depthY(column, md), 0, camera.height));
    box(context, left, top, right - left, base - top, pale(zone.name, 0.9));
    box(context, left, top, DEPTH_WIDTH, base - top, pale(zone.name, 0.55));
  }
}

/** A log that ends inside a zone does not show it thinning, so only as much as was drilled is correlated. */
function noThicker([top, base], [drilledTop, drilledBase]) {
  base[1] = Math.min(base[1], top[1] + drilledBase[1] - drilledTop[1]);
}

export function drawBetween(context, one, other) {
  const corners = (place, x, zone) => [zone.top, zone.base].map((md) => [x, depthY(place.column, md)]);
  const shapes = one.column.zones.flatMap((zone) => {
    const beyond = other.column.zones.find(({ name }) => name === zone.name);
    if (!beyond) return [];
    const [near, far] = [corners(one, one.right, zone), corners(other, other.left, beyond)];
    if (zone.open_ended) noThicker(far, near);
    if (beyond.open_ended) noThicker(near, far);
    return [[zone.name, near, far]];
  });
  for (const [name, near, far] of shapes) polygon(context, [near[0], far[0], far[1], near[1]], pale(name, 0.55));
  for (const [top, near, far] of shapes) line(context, [near[0], far[0]], lineColour({ top }));
}

/**
 * Shade each pick's range behind the logs, whose own shading must stay true. The shades are opaque, narrowest and then
 * the selected one on top, since many wide ranges seen through each other would turn the well to mud.
 */
export function drawRanges(context, { column, left, right }) {
  const width = ({ top, low, high }) => (isSelected(column.well, top) ? 0 : high - low);
  const ranged = column.marks.filter(({ low, high }) => high > low);
  for (const mark of ranged.sort((one, other) => width(other) - width(one))) {
    const [low, high] = [mark.low, mark.high].map((md) => depthY(column, md));
    box(context, left + DEPTH_WIDTH, low, right - left - DEPTH_WIDTH, high - low, pale(mark.top, 0.68));
  }
}

export function drawMarks(context, { column, left, right }) {
  const start = left + DEPTH_WIDTH;
  column.marks.forEach((mark, number) => {
    if (mark.high > mark.low) {
      const [low, high] = [mark.low, mark.high].map((md) => Math.round(depthY(column, md)));
      const x = start + 4 + 5 * (number % 2); // neighbours' ranges may overlap
      line(context, [[x + 3, low], [x, low], [x, high], [x + 3, high]], lineColour(mark), 2);
    }
    if (mark.posterior) {
      const [md, share] = mark.posterior;
      const curve = Array.from(md, (depth, at) => [right + PEAK * share[at], depthY(column, depth)]);
      polygon(context, [[right, curve[0][1]], ...curve, [right, curve.at(-1)[1]]], lineColour(mark));
    }
  });
  for (const mark of column.marks) {
    const y = Math.round(depthY(column, shownDepth(column, mark)));
    line(context, [[start, y], [right, y]], lineColour(mark), 2, DASHES[mark.kind]);
    if (isOwn(column, mark) && column.decided.includes(mark.top)) drawLock(context, right - 9, y, mark);
  }
}

/** Draw the selected top over everything else, with its name and depth. */
export function drawSelected(context, { column, left, right }) {
  const mark = column.marks.find((one) => isSelected(column.well, one.top) && isOwn(column, one));
  if (!mark) return;
  const md = shownDepth(column, mark);
  const y = Math.round(depthY(column, md));
  const colour = state.drag?.refusal ? REFUSED : INK;
  line(context, [[left, y], [right, y]], "#ffffffd0", 6);
  line(context, [[left, y], [right, y]], colour, 2, state.drag ? [] : DASHES[mark.kind]);
  polygon(context, [[left - 9, y - 6], [left, y], [left - 9, y + 6]], colour);
  if (column.decided.includes(mark.top)) drawLock(context, right - 9, y, mark);
  const words = `${mark.top}  ${depthText(md)}`;
  tag(context, words, Math.max(left, right - 20 - textWidth(context, words) - 12), y - 15, colour);
}

/** Draw the depth that the model would give the selected top, where it gives it none. */
export function drawSuggested(context, { column, left, right }) {
  if (state.selected?.well !== column.well) return;
  const { mark, other } = lookUp(state.selected);
  if (mark || other === null) return;
  const y = Math.round(depthY(column, other));
  line(context, [[left, y], [right, y]], "#ffffffd0", 6);
  line(context, [[left, y], [right, y]], MUTED, 2, DASHES.other);
  const words = `${state.selected.top}?  ${depthText(other)}`;
  tag(context, words, Math.max(left, right - 20 - textWidth(context, words) - 12), y - 15, MUTED);
}

/** Name the last well's tops at the right edge, and any other top on its line in the last well that has it. */
export function drawNames(context, places) {
  const named = new Set();
  const rank = [...state.colours.keys()];
  for (const { column, right } of places.toReversed()) {
    const atEdge = !named.size;
    const fresh = column.marks.filter(({ top }) => !named.has(top) && named.add(top));
    const names = fresh.map((mark) => ({ mark, y: depthY(column, mark.md) })).filter(({ y }) => y > HEAD + 6 && y < camera.height);
    names.sort((one, other) => one.y - other.y || rank.indexOf(one.mark.top) - rank.indexOf(other.mark.top));
    const selected = column.marks.find(({ top }) => isSelected(column.well, top));
    const clearOfTag = ({ y }) => !selected || Math.abs(y + 8 - depthY(column, shownDepth(column, selected))) > 16;
    if (atEdge) drawAtEdge(context, names);
    else drawOnLines(context, names.filter(clearOfTag), right);
  }
}

function drawAtEdge(context, names) {
  const wanted = names.map(({ y }, at) => y - 13 * at);
  names.forEach(({ mark }, at) => {
    const y = (Math.max(...wanted.slice(0, at + 1)) + Math.min(...wanted.slice(at))) / 2 + 13 * at; // pushed apart
    const most = camera.width - camera.right - 8;
    text(context, mark.top, camera.right + 3, y, { bold: true, size: 11.5, colour: lineColour(mark), most });
  });
}

function drawOnLines(context, names, right) {
  let above = HEAD + 2;
  for (const { mark, y } of names) {
    const width = textWidth(context, mark.top, 10) + 6;
    if (y - above < 12 || right - 18 - width < AXIS) continue;
    above = y;
    box(context, right - 18 - width, y - 13, width, 12, "#ffffffd8");
    text(context, mark.top, right - 21, y - 6.5, { bold: true, size: 10, colour: lineColour(mark), align: "right" });
  }
}

/** Tell a top's own mark from a contact, a repeat across a fault, or the model's view of a suspect pick. */
export function isOwn(column, mark) {
  return mark === column.marks.find((one) => one.top === mark.top && one.kind !== "other");
}

function shownDepth(column, mark) {
  const { drag } = state;
  return drag?.well === column.well && drag.top === mark.top && isOwn(column, mark) ? drag.md : mark.md;
}

function drawLock(context, x, y, mark) {
  context.beginPath();
  context.arc(x, y, 7, 0, 2 * Math.PI);
  context.fillStyle = lineColour(mark);
  context.fill();
  if (mark.kind === "accepted") return line(context, [[x - 3.5, y], [x - 1, y + 2.5], [x + 3.5, y - 2.5]], "#fff", 1.7);
  box(context, x - 3, y - 1, 6, 5, "#fff");
  line(context, [[x - 2, y], [x - 1.7, y - 3.5], [x + 1.7, y - 3.5], [x + 2, y]], "#fff", 1.2);
}
