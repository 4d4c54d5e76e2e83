// What the footer says of the depth under the pointer.

import { firstAbove, interpolate, trackName } from "./layout.js";
import { depthText, state } from "./state.js";

export function readout({ column, md, mark }) {
  const { unit } = state.field;
  const tvdss = interpolate(column.hanging.md, column.tvdss, md);
  const parts = [column.well, `MD ${depthText(md)} ${unit}`];
  if (Number.isFinite(tvdss)) parts.push(`TVDSS ${depthText(tvdss)} ${unit}`);
  const zone = column.zones.find(({ top, base }) => top <= md && md < base);
  if (mark || zone) parts.push(mark ? `Top ${mark.top}` : zone.name);
  for (const track of column.tracks.filter((one) => !state.hiddenTracks.has(trackName(one)))) {
    parts.push(...(track.curves ? curveValues(track, md) : bedName(track, md)));
  }
  return parts.join("  ·  ");
}

/** Give the nearest sample of each curve. A gap begins with a null sample, and nothing is read inside it. */
function curveValues({ md: depths, curves }, md) {
  const below = firstAbove(depths, md);
  if (below === 0 || below === depths.length) return [];
  const above = below - 1;
  const nearest = md - depths[above] <= depths[below] - md ? above : below;
  const step = Math.min(depths[below] - depths[above], (depths[below + 1] ?? Infinity) - depths[below]);
  const inGap = (values) => Number.isNaN(values[above]) && depths[below] - md > step / 2;
  const measured = curves.filter(({ values }) => Number.isFinite(values[nearest]) && !inGap(values));
  return measured.map(({ name, unit, values }) => `${name} ${+values[nearest].toPrecision(3)} ${unit}`.trim());
}

function bedName({ title, top, base, names }, md) {
  const bed = top.findIndex((depth, at) => depth <= md && md < base[at]);
  return bed < 0 ? [] : [`${title} ${names[bed]}`];
}
