// Choosing the wells and datum of the panel, and fetching them.

import { call, merged } from "./api.js";
import { levelOf, reveal, show } from "./layout.js";
import { announce, columnOf, lookUp, select, state, view } from "./state.js";

const TRACKS_KEPT = 80; // wells

const tracks = new Map();
let aim = null; // what to do with the camera once the section has come

/** Fetch the present view again. The camera stays unless the view was changed. */
export const reload = merged(async () => {
  const { wells, datum } = view();
  const aimed = aim;
  const [section, ...logs] = await Promise.all([call("describe", { names: wells, datum }), ...wells.map(tracksOf)]);
  if (state.drag || wells !== view().wells || datum !== view().datum) return; // another reload follows
  const columns = section.columns.map((column, at) => ({ ...column, tracks: logs[at] }));
  Object.assign(state, section, { columns, datum });
  if (state.selected && !columnOf(state.selected.well)) state.selected = null;
  if (aim === aimed) aim = null;
  aimed?.();
  const { wells: kept, datum: hung } = state.views.section;
  history.replaceState(null, "", `#${new URLSearchParams([["datum", hung], ...kept.map((well) => ["well", well])])}`);
  announce("section");
});

export const forgetTracks = () => tracks.clear();
export const fit = () => show(state.window);

/** Open the section that the address names, or else the field's first. */
export function openSection() {
  const address = new URLSearchParams(location.hash.slice(1));
  const known = new Set(state.field.wells.map((well) => well.name));
  const wells = [...new Set(address.getAll("well"))].filter((well) => known.has(well));
  const datum = ["md", "tvdss", ...state.colours.keys()].find((one) => one === address.get("datum"));
  return changeView("section", { wells: wells.length ? wells : state.field.section, datum: datum ?? state.field.datum });
}

export function changeView(tab, changes = {}, then = fit) {
  state.tab = tab;
  Object.assign(view(), changes);
  aim = then;
  return reload();
}

export function toggleWell(well) {
  const { wells } = state.views.section;
  const changed = wells.includes(well) ? wells.filter((other) => other !== well) : [...wells, well];
  return changeView("section", { wells: changed.slice(-state.field.mostWells) }, () => (fit(), reveal(well)));
}

let latest = null;

/** Show a pick between the wells that support it, flattened on its top. */
export async function review(pick) {
  latest = pick;
  const { wells, shares } = await call("beside", { name: pick.well, top: pick.top });
  if (latest !== pick) return;
  await changeView("review", { wells, datum: pick.top, shares: new Map(shares) }, () => closeIn(pick));
}

/** Have the server weigh a pick's wells while the user is still looking at the one before. */
export async function prepare(pick) {
  const { wells } = await call("beside", { name: pick.well, top: pick.top });
  for (const well of wells) await Promise.all([call("describe", { names: [well], datum: "md" }), tracksOf(well)]);
}

/** Look at a pick with all the depths it might have, and enough of the logs round it to correlate by. */
export function closeIn(pick) {
  select(pick);
  reveal(pick.well);
  const column = columnOf(pick.well);
  const { row, mark, suggestion } = lookUp(pick);
  if (!mark) return fit();
  const other = row?.md_alternative && row.md_alternative * state.field.metres;
  const middle = levelOf(column, mark.md);
  const depths = [mark.low, mark.high, suggestion?.md, other].filter(Number.isFinite);
  const half = Math.max(state.reach, ...depths.map((md) => 1.3 * Math.abs(levelOf(column, md) - middle)));
  show([middle - half, middle + half]);
}

async function tracksOf(well) {
  const held = tracks.get(well) ?? (await call("tracks", { name: well }));
  tracks.delete(well);
  tracks.set(well, held);
  if (tracks.size > TRACKS_KEPT) tracks.delete(tracks.keys().next().value);
  return held;
}
