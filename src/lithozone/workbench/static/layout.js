// Where things are on the panel. A level is a place on the vertical axis, in metres.

import { clamp } from "./paint.js";
import { state } from "./state.js";

export const HEAD = 86;
export const NAME_HEIGHT = 28;
export const AXIS = 58;
export const DEPTH_WIDTH = 36;

export const camera = {
  top: 0, // the level at the top edge
  scale: 5, // pixels per metre
  scroll: 0, // pixels scrolled sideways
  overflow: 0, // pixels of wells that do not fit
  width: 800,
  height: 600,
  right: 700, // the wells' right limit
  zooming: false,
};

// Whole device pixels, so that cached tiles stay sharp.
export const snap = (pixels) => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
export const yOf = (level) => HEAD + level * camera.scale - snap(camera.top * camera.scale);
export const levelAt = (y) => (y - yOf(0)) / camera.scale;
export const levelOf = (column, md) => interpolate(column.hanging.md, column.hanging.level, md);
export const mdOf = (column, level) => interpolate(column.hanging.level, column.hanging.md, level);
export const depthY = (column, md) => yOf(levelOf(column, md));
export const trackName = (track) => track.title ?? track.curves[0].name;

/** Return the index of the first of the sorted values that is greater than `value`. */
export function firstAbove(values, value) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function interpolate(from, to, value) {
  const at = clamp(firstAbove(from, value), 1, from.length - 1);
  return to[at - 1] + ((to[at] - to[at - 1]) * (value - from[at - 1])) / (from[at] - from[at - 1] || 1);
}

/** Return each column with its edges and its tracks' slots, which are measured from its left edge. */
export function placeColumns() {
  const shown = state.columns.map((column) => column.tracks.filter((one) => !state.hiddenTracks.has(trackName(one))));
  const longestName = Math.max(4, ...[...state.colours.keys()].map((name) => name.length));
  camera.right = camera.width - Math.min(160, 10 + 6.1 * longestName);
  const gap = shown.length > 5 ? 38 : 44;
  const room = camera.right - AXIS - shown.length * (DEPTH_WIDTH + gap) + gap - 26;
  const unit = clamp(room / shown.flat().reduce((sum, track) => sum + track.width, 0), 44, 130);
  let end = 0;
  const places = state.columns.map((column, number) => {
    let edge = DEPTH_WIDTH;
    const slots = shown[number].map((track) => {
      const width = Math.floor(track.width * unit);
      return { track, left: (edge += width) - width, width };
    });
    const left = end + (number ? gap : 0);
    end = left + Math.max(edge, 96);
    return { column, slots, left, right: end };
  });
  camera.right = Math.min(camera.right, AXIS + end + 26);
  camera.overflow = AXIS + end + 26 - camera.right;
  camera.scroll = clamp(camera.scroll, 0, camera.overflow);
  const shift = AXIS - Math.round(camera.scroll);
  return places.map((place) => ({ ...place, left: place.left + shift, right: place.right + shift }));
}

export function show([top, base]) {
  camera.scale = clamp((camera.height - HEAD) / (base - top), 0.02, 400);
  camera.top = top;
}

export function zoom(factor, y = (HEAD + camera.height) / 2) {
  const level = levelAt(y);
  camera.scale = clamp(camera.scale * factor, 0.02, 400);
  camera.top = level - (y - HEAD) / camera.scale;
}

/** Scroll sideways just far enough to show the whole of a well. */
export function reveal(well) {
  const place = placeColumns().find(({ column }) => column.well === well);
  if (place) camera.scroll += Math.max(0, place.right + 26 - camera.right) + Math.min(0, place.left - AXIS);
}
