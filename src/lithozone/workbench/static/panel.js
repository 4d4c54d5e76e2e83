// The correlation panel: its layers, from back to front.

import { $ } from "./dom.js";
import { camera, placeColumns, zoom, AXIS, HEAD } from "./layout.js";
import { box, surface } from "./paint.js";
import { drawAxis, drawDepths, drawDistance, drawFrame, drawHeader } from "./rulers.js";
import { followScrollbar, showScrollbar } from "./scrollbar.js";
import { on, state } from "./state.js";
import { drawBetween, drawMarks, drawNames, drawRanges, drawSelected, drawSuggested, drawZones } from "./tops.js";
import { drawTracks } from "./tracks.js";

export const redraw = surface($("panel"), draw);
on("section selection", redraw);
followScrollbar(redraw);

let resting;

export function zoomBy(factor, y) {
  zoom(factor, y);
  camera.zooming = true;
  clearTimeout(resting);
  resting = setTimeout(() => ((camera.zooming = false), redraw()), 120);
  redraw();
}

function draw(context, width, height) {
  Object.assign(camera, { width, height });
  const places = state.columns.length ? placeColumns() : [];
  showScrollbar(places.length > 0);
  if (!places.length) return;
  const seen = places.filter(({ left, right }) => right + 30 > AXIS && left < camera.right);
  const neighbours = places.slice(1).map((other, at) => [places[at], other, state.distances[at]]);

  for (const [one, other] of neighbours) drawBetween(context, one, other);
  for (const layer of [drawZones, drawRanges, drawTracks, drawFrame, drawDepths, drawMarks, drawSuggested, drawSelected]) {
    for (const place of seen) layer(context, place);
  }
  box(context, 0, 0, width, HEAD, "#fff");
  for (const place of seen) drawHeader(context, place);
  for (const pair of neighbours) drawDistance(context, ...pair);
  box(context, camera.right, 0, width, height, "#fff");
  drawNames(context, seen);
  drawAxis(context);
  $("panel").dataset.drawn = state.columns.length;
}
