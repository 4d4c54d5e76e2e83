// Choosing the wells and datum of the panel, and fetching them.

import { call, merged } from "./api.js";
import { toast } from "./dom.js";
import { camera, levelOf, mdOf, reveal, show } from "./layout.js";
import { announce, columnOf, lookUp, select, state, view } from "./state.js";

const TRACKS_KEPT = 80; // wells

const tracks = new Map();
let aim = null; // what to do with the camera once the section has come
let fittedScale = null;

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
  const lacksDatum = columns.length && columns.every((column) => column.hanging.note);
  if (aimed && lacksDatum) toast(`No well here has ${datum === "tvdss" ? "a datum" : datum}, so each is shown by its own vertical depth.`);
  const { wells: kept, datum: hung } = state.views.section;
  history.replaceState(null, "", `#${new URLSearchParams([["datum", hung], ...kept.map((well) => ["well", well])])}`);
  announce("section");
});

export const forgetTracks = () => tracks.clear();

export function fit() {
  show(state.window);
  fittedScale = camera.scale;
}

export function changeView(tab, changes = {}, then = fit) {
  state.tab = tab;
  Object.assign(view(), changes);
  aim = then;
  return reload();
}

/** Add a well to the section or take it out. A zoom that the user chose is kept. */
export function toggleWell(well) {
  const { wells } = state.views.section;
  const changed = wells.includes(well) ? wells.filter((other) => other !== well) : [...wells, well];
  if (changed.length > state.field.mostWells) return toast(`A section holds at most ${wells.length} wells; take one out first.`);
  const zoomed = state.tab === "section" && wells.length && camera.scale !== fittedScale;
  return changeView("section", { wells: changed }, () => (zoomed || fit(), reveal(well)));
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
  const { row, mark, other } = lookUp(pick);
  const logEnd = { above_log: column.logged?.[0], below_log: column.logged?.[1] }[row?.status];
  const depths = [mark?.md, other, logEnd, mark?.low, mark?.high].filter(Number.isFinite);
  if (!depths.length && state.datum !== pick.top) return fit();
  const middle = depths.length ? levelOf(column, depths[0]) : 0; // or where the other wells have the top
  if (!mark && state.datum === pick.top) depths.push(mdOf(column, 0));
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
