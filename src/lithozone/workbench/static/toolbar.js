// The controls over the panel, and the key to its facies.

import { $, element, setOptions, swatch, toast } from "./dom.js";
import { trackName } from "./layout.js";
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

function addWell({ target }) {
  const typed = target.value.trim().toLowerCase();
  if (!typed) return;
  const names = state.field.wells.map((well) => well.name);
  const partly = names.filter((name) => name.toLowerCase().includes(typed));
  const name = partly.length === 1 ? partly[0] : partly.find((one) => one.toLowerCase() === typed);
  if (!name) return toast(`${partly.length ? "Several wells match" : "No well matches"} “${target.value}”.`);
  target.value = "";
  if (state.views.section.wells.includes(name)) changeView("section");
  else toggleWell(name);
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
$("clear").onclick = () => changeView("section", { wells: [] });
