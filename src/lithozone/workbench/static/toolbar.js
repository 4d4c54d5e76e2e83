// The controls over the panel, and the key to its facies.

import { call } from "./api.js";
import { $, element, setOptions, swatch } from "./dom.js";
import { reveal, trackName } from "./layout.js";
import { panTo } from "./map.js";
import { redraw, zoomBy } from "./panel.js";
import { step } from "./queue.js";
import { changeView, closeIn, fit, review, toggleWell } from "./section.js";
import { announce, on, state } from "./state.js";

export const fitTops = () => (fit(), redraw());

export function hangOn(datum) {
  const { tab, selected } = state;
  return changeView(tab, { datum }, tab === "review" && selected ? () => closeIn(selected) : fit);
}

function show() {
  const flattened = state.colours.has(state.datum);
  for (const tab of ["section", "review"]) $(`tab-${tab}`).classList.toggle("on", state.tab === tab);
  for (const datum of ["md", "tvdss"]) $(`datum-${datum}`).classList.toggle("on", state.datum === datum);
  $("flatten").classList.toggle("on", flattened);
  $("flatten").value = flattened ? state.datum : "";
  $("clear").textContent = canRestore() ? "Restore" : "Clear";
  $("empty").hidden = state.columns.length > 0;
  $("panel").setAttribute("aria-label", `Correlation panel of ${state.columns.map((column) => column.well).join(", ")}`);

  const tracks = state.columns.flatMap((column) => column.tracks);
  const names = new Set(tracks.toSorted((one, other) => !one.curves - !other.curves).map(trackName));
  $("track-toggles").replaceChildren(...[...names].map(toggle));
  const beds = tracks.filter((track) => track.names && !state.hiddenTracks.has(track.title));
  const facies = new Map(beds.flatMap(({ names, colours }) => [...new Set(names)].map((name) => [name, colours[name]])));
  $("facies-legend").replaceChildren(...[...facies].sort().map(([name, colour]) => element("span", {}, swatch(colour), name)));
}

function toggle(name) {
  const onclick = () => {
    if (!state.hiddenTracks.delete(name)) state.hiddenTracks.add(name);
    announce("section");
  };
  return element("button", { className: state.hiddenTracks.has(name) ? "" : "on", title: "Show or hide this track", onclick }, name);
}

async function addWell({ target }) {
  const typed = target.value.trim();
  if (!typed) return;
  const name = await call("find_well", { typed });
  target.value = "";
  panTo(name);
  if (!state.views.section.wells.includes(name)) await toggleWell(name);
  else await changeView("section", {}, state.tab === "section" ? () => reveal(name) : () => (fit(), reveal(name)));
}

let cleared = []; // the wells that Clear took out, which the same button brings back

const canRestore = () => cleared.length > 0 && !state.views.section.wells.length;

function clearOrRestore() {
  if (canRestore()) return changeView("section", { wells: cleared });
  cleared = state.views.section.wells;
  return changeView("section", { wells: [] });
}

on("section", show);
on("tops", () => {
  setOptions($("flatten"), [["", "Flatten on…"], ...[...state.colours.keys()].map((top) => [top, top])]);
  $("well-names").replaceChildren(...state.field.wells.map((well) => new Option(well.name)));
});
$("tab-section").onclick = () => changeView("section");
$("tab-review").onclick = () => (state.selected ? review(state.selected) : step(1));
$("datum-md").onclick = () => hangOn("md");
$("datum-tvdss").onclick = () => hangOn("tvdss");
$("flatten").onchange = ({ target }) => hangOn(target.value || "md");
$("zoom-in").onclick = () => zoomBy(1.4);
$("zoom-out").onclick = () => zoomBy(1 / 1.4);
$("fit").onclick = fitTops;
$("find").onchange = addWell;
$("clear").onclick = clearOrRestore;
