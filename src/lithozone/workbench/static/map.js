// The map of wells, on which sections are made.

import { call, merged } from "./api.js";
import { $, setOptions } from "./dom.js";
import { box, clamp, gradient, line, roundStep, short, surface, tag, text, textWidth, ACCENT, INK, MUTED } from "./paint.js";
import { toggleWell } from "./section.js";
import { on, state } from "./state.js";

const KEY = 46; // pixels at the foot, for the colour bar

const canvas = $("map");
const redraw = surface(canvas, draw);
let colouring = { label: "", values: new Map(), places: new Map(), low: 0, high: 1 };
let lens = { zoom: 1, x: 0, y: 0 }; // on top of the view that fits every well
let spots = []; // {well, x, y}, as last drawn
let hovered = null;
let press = null;

const loadMap = merged(async () => {
  const kind = $("map-kind").value;
  const { label, values, places, shades, interpreted } = await call("map_values", { kind, top: $("map-top").value });
  const done = new Set(interpreted);
  for (const well of state.field.wells) well.interpreted = done.has(well.name);
  const sorted = values.map(([, value]) => value).sort((one, other) => one - other);
  const spare = Math.floor(sorted.length / 50); // a few wild wells must not flatten the colours of the rest
  const [low, high] = kind === "confidence" ? [0, 100] : [sorted[spare], sorted.at(-1 - spare)];
  colouring = { ramp: gradient(shades), label, values: new Map(values), low, high };
  colouring.places = new Map(places.map(([well, ...place]) => [well, place])); // where each well meets the top
  canvas.setAttribute("aria-label", `Map of wells: ${label} in ${values.length}`);
  redraw();
});

/** Follow changed picks, resting afterwards so that a large field's map cannot keep the server busy. */
export const refreshMap = merged(async () => {
  const start = performance.now();
  await loadMap();
  await new Promise((resume) => setTimeout(resume, 8 * (performance.now() - start)));
});

/** Return where a well was last drawn. */
export const spotOf = (name) => spots.find(({ well }) => well.name === name);

/** Bring a well to the middle of the map, if it is out of sight. */
export function panTo(name) {
  const [spot, width, height] = [spotOf(name), canvas.clientWidth, canvas.clientHeight - KEY];
  if (!spot || (spot.x > 0 && spot.x < width && spot.y > 0 && spot.y < height)) return;
  lens = { ...lens, x: lens.x + width / 2 - spot.x, y: lens.y + height / 2 - spot.y };
  redraw();
}

const isCurrent = ({ well }) => state.selected?.well === well.name;

function draw(context, width, height) {
  const placed = state.field?.wells.filter((well) => well.path) ?? [];
  if (!placed.length) {
    const words = state.field ? "No well has a position. Add wells by name." : "";
    return text(context, words, width / 2, height / 2, { size: 12, colour: MUTED, align: "center" });
  }
  const { project, scale } = projection(placed, width, height - KEY);
  spots = placed.map((well) => {
    const [x, y] = project(colouring.places.get(well.name) ?? well.path.at(-1));
    return { well, x, y };
  });
  const seen = spots.filter(({ x, y }) => x > -9 && x < width + 9 && y > -9 && y < height);
  const radius = clamp(75 / Math.sqrt(seen.length), 2.2, 6);
  const inSection = state.columns.map((column) => spotOf(column.well)).filter(Boolean);

  for (const { path } of placed) if (path.length > 1) line(context, path.map(project), "#b6bfc8");
  for (const spot of seen) drawWell(context, spot, radius);
  line(context, inSection.map(({ x, y }) => [x, y]), INK, 1.5);
  for (const spot of inSection) drawWell(context, spot, Math.max(radius, 4.5) + 1, true);
  drawNames(context, seen.length <= 60 ? [...inSection, ...seen] : inSection.filter(isCurrent), inSection, Math.max(radius, 4.5), width);
  drawKey(context, width, height, scale);
  const unplaced = state.field.wells.length - placed.length;
  if (unplaced) text(context, `${unplaced} without a position; add by name`, 8, 10, { size: 10, colour: MUTED });
  if (hovered) {
    const value = colouring.values.get(hovered.well.name);
    const words = hovered.well.name + (value === undefined ? "" : `  ${value.toFixed(1)}`);
    const size = textWidth(context, words) + 12;
    tag(context, words, clamp(hovered.x - size / 2, 2, width - size - 2), Math.max(hovered.y - 20, 11), INK);
  }
}

function projection(placed, width, height) {
  const [[west, east], [south, north]] = [0, 1].map((axis) => {
    const along = placed.flatMap(({ path }) => [path[0][axis], path.at(-1)[axis]]).sort((one, other) => one - other);
    return [along[0], along.at(-1)];
  });
  const scale = lens.zoom * Math.min((width - 56) / (east - west || 100), (height - 36) / (north - south || 100));
  const project = ([easting, northing]) => [
    width / 2 + lens.x + scale * (easting - (west + east) / 2),
    height / 2 + 6 + lens.y - scale * (northing - (south + north) / 2),
  ];
  return { project, scale };
}

/** Interpreted wells are round, and the others diamonds. */
function drawWell(context, { well, x, y }, radius, inSection = false) {
  const { ramp, values, low, high } = colouring;
  const value = values.get(well.name);
  context.beginPath();
  if (well.interpreted) context.arc(x, y, radius, 0, 2 * Math.PI);
  else for (const [across, down] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) context.lineTo(x + 1.3 * radius * across, y + 1.3 * radius * down);
  context.closePath();
  context.fillStyle = value === undefined ? "#fff" : ramp((value - low) / (high - low || 1));
  context.fill();
  context.strokeStyle = isCurrent({ well }) ? ACCENT : inSection ? INK : "#1c273380";
  context.lineWidth = inSection ? 2 : radius / 6;
  context.stroke();
}

/** Name the wells in turn, each on the first side where it covers no well and no earlier name. */
function drawNames(context, named, inSection, radius, width) {
  const taken = named.map(({ x, y }) => ({ x, y, half: radius - 1 }));
  for (const spot of new Set(named)) {
    const bold = inSection.includes(spot);
    const half = textWidth(context, spot.well.name, 9.5) / 2;
    const [aside, apart] = [half + radius + 4, radius + 7];
    const sides = [[0, -apart], [0, apart + 1], [aside, 0], [-aside, 0]].map(([across, down]) => {
      return { x: clamp(spot.x + across, half + 2, width - half - 2), y: spot.y + down, half };
    });
    const free = sides.find(({ x, y }) => taken.every((one) => Math.abs(one.x - x) >= one.half + half || Math.abs(one.y - y) >= 10));
    if (!free) continue;
    taken.push(free);
    if (bold) box(context, free.x - half - 1, free.y - 6, 2 * half + 2, 11, "#ffffffd0");
    text(context, spot.well.name, free.x, free.y, { size: 9.5, bold, colour: bold ? INK : MUTED, align: "center" });
  }
}

function drawKey(context, width, height, scale) {
  const { ramp, label, values, low, high } = colouring;
  const small = { size: 10, colour: MUTED };
  box(context, 0, height - KEY + 4, width, KEY, "#fff");
  if (values.size) {
    text(context, label, 12, height - 33, { size: 10.5 });
    for (let x = 0; x < 120; x++) box(context, 12 + x, height - 24, 2, 7, ramp(x / 119));
    const digits = high - low < 20 ? 1 : 0;
    text(context, low.toFixed(digits), 12, height - 9, small);
    text(context, high.toFixed(digits), 132, height - 9, { ...small, align: "right" });
  }
  const length = roundStep(28 / scale);
  const [start, end] = [width - 12 - length * scale, width - 12];
  line(context, [[start, height - 12], [start, height - 8], [end, height - 8], [end, height - 12]], INK);
  text(context, length < 1000 ? `${short(length)} m` : `${length / 1000} km`, end, height - 19, { ...small, align: "right" });
  text(context, "● interpreted   ◆ to pick", end, height - 33, { ...small, align: "right" });
}

function nearest({ offsetX, offsetY }) {
  const away = ({ x, y }) => Math.hypot(x - offsetX, y - offsetY);
  return spots.filter((spot) => away(spot) < 11).sort((one, other) => away(one) - away(other))[0];
}

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  press = { x: event.offsetX, y: event.offsetY, lens };
};

canvas.onpointermove = (event) => {
  hovered = press ? null : nearest(event);
  canvas.style.cursor = hovered ? "pointer" : "grab";
  const [across, down] = press ? [event.offsetX - press.x, event.offsetY - press.y] : [0, 0];
  if (press && (press.moved ||= Math.hypot(across, down) > 3)) lens = { ...lens, x: press.lens.x + across, y: press.lens.y + down };
  redraw();
};

canvas.onpointerup = (event) => {
  if (press && !press.moved && nearest(event)) toggleWell(nearest(event).well.name);
  press = null;
};

canvas.onpointerleave = () => ((hovered = null), redraw());
canvas.ondblclick = (event) => nearest(event) || ((lens = { zoom: 1, x: 0, y: 0 }), redraw());

canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const zoom = clamp(lens.zoom * Math.exp(-event.deltaY / 400), 0.5, 5000);
    const [x, y] = [event.offsetX - canvas.clientWidth / 2, event.offsetY - (canvas.clientHeight - KEY) / 2 - 6];
    lens = { zoom, x: x + ((lens.x - x) * zoom) / lens.zoom, y: y + ((lens.y - y) * zoom) / lens.zoom };
    hovered = null;
    redraw();
  },
  { passive: false },
);

function offerTops() {
  const all = $("map-kind").value === "confidence" ? [["", "All tops"]] : [];
  const first = !$("map-top").length;
  setOptions($("map-top"), [...all, ...[...state.colours.keys()].map((top) => [top, top])]);
  if (first && state.colours.has(state.field.mapTop)) $("map-top").value = state.field.mapTop;
  $("map-top").hidden = !state.colours.size;
}

on("tops", offerTops);
on("section selection", redraw);
$("map-top").onchange = loadMap;
$("map-kind").onchange = ({ target }) => {
  offerTops();
  if (target.value === "confidence") $("map-top").value = "";
  loadMap();
};
