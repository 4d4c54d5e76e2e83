// The selected top: what is known of it, and what can be done with it.

import { $, setOptions } from "./dom.js";
import { changeOf, edit, inTurn } from "./edits.js";
import { loadQueue, step } from "./queue.js";
import { columnOf, depthText, isSelected, lookUp, on, select, state } from "./state.js";

const WORDS = { absent: "Absent", above_log: "Above the log", below_log: "Below the log", no_data: "No data" };
const DECIDED = { accept: "Accepted", move: "Moved and locked", absent: "Marked absent" };

/** Make an action that edits the selected top. In review, one that `settles` it goes on to the next pick. */
function action(changesFor, settles = false) {
  return (...given) =>
    inTurn(async () => {
      const pick = state.selected;
      const changes = pick && !state.drag ? changesFor(pick, lookUp(pick), ...given) : null;
      if (!changes) return;
      if (changes.length) await edit(changes);
      if (settles && state.tab === "review") await loadQueue().then(() => step(1));
    });
}

const queued = () => state.queue.find((row) => isSelected(row.well, row.top));
const otherDepth = ({ row, suggestion }) => suggestion?.md ?? (row?.md_alternative ?? NaN) * state.field.metres;

export const accept = action((pick, { mark, decided }) => {
  if (!mark) return null;
  return decided || (mark.kind !== "picked" && !queued()) ? [] : [changeOf(pick, "accept", mark.md)];
}, true);

export const acceptWell = action(({ well }) => {
  const picked = columnOf(well).picks.filter((row) => row.status === "picked");
  return picked.map((row) => changeOf(row, "accept", lookUp(row).mark.md));
}, true);

export const markAbsent = action((pick) => [changeOf(pick, "absent")], true);
export const release = action((pick, found) => (found.edit ? [changeOf(pick, null)] : null));
export const takeOther = action((pick, found) => (otherDepth(found) ? [changeOf(pick, "accept", otherDepth(found))] : null));

/** Move the selected top by steps of 0.1 m or half a foot. */
export const nudge = action((pick, { mark }, steps) => {
  return mark && [changeOf(pick, "move", mark.md + steps * (state.field.unit === "m" ? 0.1 : 0.1524))];
});

function show() {
  const pick = state.selected;
  const column = pick && columnOf(pick.well);
  $("nothing").hidden = Boolean(column);
  $("selection").hidden = !column;
  if (!column) return;
  const found = lookUp(pick);
  const { row, mark } = found;
  const missing = (top) => WORDS[column.picks.find((one) => one.top === top)?.status]?.toLowerCase();
  setOptions($("pick-top"), [...state.colours.keys()].map((top) => [top, missing(top) ? `${top} (${missing(top)})` : top]));
  $("pick-top").value = pick.top;
  $("pick-well").textContent = pick.well;
  $("pick-unit").textContent = `${state.field.unit} MD`;
  if (document.activeElement !== $("pick-md")) $("pick-md").value = mark ? depthText(mark.md, 2) : "";

  const own = { picked: "Picked", given: row?.origin === "accepted" ? "Accepted" : "Interpreter's" }[row?.status];
  $("pick-state").textContent = (found.decided ? DECIDED[found.edit.action] : null) ?? own ?? WORDS[row?.status] ?? "Not picked";
  $("pick-range").textContent = mark?.kind === "picked" ? `80% within ${depthText(mark.low)}–${depthText(mark.high)}` : "";
  const reason = state.drag?.refusal || queued()?.reason || row?.notes || (mark ? "" : "Double-click the log to place it");
  Object.assign($("pick-reason"), { textContent: reason, title: reason });

  const other = otherDepth(found);
  $("other-depth").hidden = !other;
  $("other-depth").textContent = other ? `Take ${depthText(other)}` : "";
  $("other-depth").title = "The other depth that the model suggests (S)";
  $("release").hidden = !found.edit;
  $("absent").disabled = row?.status === "absent" && found.decided;
  $("accept").disabled = !mark;
  $("accept-well").hidden = !column.picks.some((one) => one.status === "picked");
}

on("section selection queue", show);
$("accept").onclick = () => accept();
$("accept-well").onclick = () => acceptWell();
$("absent").onclick = () => markAbsent();
$("release").onclick = () => release();
$("other-depth").onclick = () => takeOther();
$("next").onclick = () => inTurn(() => step(1));
$("pick-top").onchange = ({ target }) => select({ well: state.selected.well, top: target.value });
$("pick-md").onchange = ({ target }) => {
  const [pick, md] = [state.selected, target.valueAsNumber * state.field.metres];
  target.blur();
  if (Number.isFinite(md)) inTurn(() => edit([changeOf(pick, "move", md)]));
  else show();
};
