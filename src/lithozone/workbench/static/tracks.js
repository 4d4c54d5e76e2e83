// Drawing a well's tracks. They are drawn in tiles and kept, so that panning only copies pixels.

import { camera, firstAbove, levelOf, mdOf, trackName, yOf, HEAD } from "./layout.js";
import { box, clamp, gradient } from "./paint.js";
import { state } from "./state.js";

const TILE = 256; // device pixels high
const TILES_KEPT = 32; // of each well
const MOST_STRETCH = 2.5;

const cache = new WeakMap(); // by a well's list of tracks
let ramp;

export function drawTracks(context, place) {
  const { column, slots, left, right } = place;
  const { level } = column.hanging;
  const look = [devicePixelRatio, right - left, level[1], level.at(-2), slots.map((slot) => trackName(slot.track))].join();
  let kept = cache.get(column.tracks);
  // In the middle of a zoom the old tiles are stretched; they are drawn anew when it rests.
  const stretch = camera.zooming ? MOST_STRETCH : 1;
  if (kept?.look !== look || camera.scale > kept.scale * stretch || camera.scale < kept.scale / stretch) {
    cache.set(column.tracks, (kept = { look, scale: camera.scale, tiles: new Map() }));
  }
  const height = (TILE / devicePixelRatio) * (camera.scale / kept.scale);
  context.imageSmoothingEnabled = false;
  for (let number = Math.floor((HEAD - yOf(0)) / height); yOf(0) + number * height < camera.height; number++) {
    if (!kept.tiles.has(number)) kept.tiles.set(number, drawTile(place, number, kept.scale));
    const tile = kept.tiles.get(number);
    context.drawImage(tile, left, yOf(0) + number * height, tile.width / devicePixelRatio, height);
  }
  while (kept.tiles.size > TILES_KEPT) kept.tiles.delete(kept.tiles.keys().next().value);
}

/** Return where a value falls on a scale: 0 at the left edge and 1 at the right. */
function across({ left, right, log }, value) {
  const share = log ? Math.log(Math.max(value, 1e-9) / left) / Math.log(right / left) : (value - left) / (right - left);
  return clamp(share, 0, 1);
}

function drawTile({ column, slots, left, right }, number, scale) {
  const height = TILE / devicePixelRatio;
  const top = number * height;
  const tile = new OffscreenCanvas(Math.ceil((right - left) * devicePixelRatio), TILE);
  const context = tile.getContext("2d");
  const depths = [top - 2, top + height + 2].map((y) => mdOf(column, y / scale));
  const y = (md) => levelOf(column, md) * scale - top;
  for (const { track, left: start, width } of slots) {
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, start * devicePixelRatio, 0);
    if (track.curves) drawCurves(context, track, width, height, depths, y);
    else drawBeds(context, track, width, depths, y);
  }
  return tile.transferToImageBitmap();
}

function drawBeds(context, track, width, [first, last], y) {
  track.top.forEach((top, bed) => {
    if (track.base[bed] < first || top > last) return;
    const from = Math.round(y(top));
    box(context, 0, from, width, Math.round(y(track.base[bed])) - from, track.colours[track.names[bed]] ?? "#d5dbe1");
  });
}

function drawCurves(context, track, width, height, [first, last], y) {
  const { scale } = track.curves[0];
  const parts = scale.log ? Math.round(Math.abs(Math.log10(scale.right / scale.left))) : 2;
  for (let part = 1; part < parts; part++) box(context, Math.round((width * part) / parts), 0, 1, height, "#1c273314");

  const from = Math.max(0, firstAbove(track.md, first) - 1);
  const to = Math.min(track.md.length, firstAbove(track.md, last) + 1);
  const ys = track.md.slice(from, to).map(y);
  const shares = track.curves.map((curve) => curve.values.slice(from, to).map((value) => across(curve.scale, value)));
  if (track.shading) shade(context, track.shading, ys, shares, width, height);
  track.curves.forEach(({ scale: { colour } }, number) => {
    traceCurve(context, ys, shares[number], width);
    Object.assign(context, { strokeStyle: colour, lineWidth: 1, lineJoin: "bevel" });
    context.stroke();
  });
}

/** Shade one row of pixels at a time, which costs the same however many samples there are. */
function shade(context, shading, ys, shares, width, height) {
  ramp ??= gradient(state.field.ramp);
  const step = 1 / devicePixelRatio;
  for (let y = 0; y < height; y += step) {
    const at = firstAbove(ys, y + step / 2);
    if (at === 0 || at === ys.length) continue;
    const along = (y + step / 2 - ys[at - 1]) / (ys[at] - ys[at - 1]);
    const [start, end] = shares.map((share) => share[at - 1] + along * (share[at] - share[at - 1]));
    if (shading === "ramp" && start >= 0) box(context, start * width, y, (1 - start) * width, step, ramp(start));
    else if (end > start) box(context, start * width, y, (end - start) * width, step, state.field.crossover);
  }
}

/** Trace a curve, breaking at gaps. Of many samples in one row of pixels, the extremes keep thin beds in sight. */
function traceCurve(context, ys, shares, width) {
  context.beginPath();
  let drawing = false;
  for (let at = 0; at < ys.length; ) {
    if (Number.isNaN(shares[at])) {
      [drawing, at] = [false, at + 1];
      continue;
    }
    const row = Math.floor(ys[at]);
    let [low, high] = [at, at];
    for (at++; at < ys.length && ys[at] < row + 1 && !Number.isNaN(shares[at]); at++) {
      if (shares[at] < shares[low]) low = at;
      if (shares[at] > shares[high]) high = at;
    }
    const [one, other] = [Math.min(low, high), Math.max(low, high)];
    context[drawing ? "lineTo" : "moveTo"](shares[one] * width, ys[one]);
    if (other !== one) context.lineTo(shares[other] * width, ys[other]);
    drawing = true;
  }
}
