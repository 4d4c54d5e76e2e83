// The selected top: what is known of it, and what can be done with it.

import { $, onSingleClick, setOptions } from "./dom.js";
import { acceptAll, changeOf, edit, inTurn } from "./edits.js";
import { loadQueue, step } from "./queue.js";
import { columnOf, depthText, lookUp, on, select, state } from "./state.js";

const WORDS = { absent: "Absent", above_log: "Above the log", below_log: "Below the log", no_data: "No data" };
const DECIDED = { accept: "Accepted", move: "Moved and locked", absent: "Marked absent", outside: "Confirmed outside the log" };
/** The action that confirms each of our reasons for giving a top no depth. */
const CONFIRMING = { absent: "absent", above_log: "outside", below_log: "outside" };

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

/** Return the action that agrees with our giving a top no depth, where the user has not yet had a say. */
function confirming({ well }, { row, decided }) {
  return row?.origin === "predicted" && !decided && !columnOf(well).finished ? CONFIRMING[row.status] : undefined;
}

export const accept = action((pick, found) => {
  const { mark, decided, queued } = found;
  if (!mark) return confirming(pick, found) && [changeOf(pick, confirming(pick, found))];
  return decided || (mark.kind !== "picked" && !queued) ? [] : [changeOf(pick, "accept", mark.md)];
}, true);

export const acceptWell = action(({ well }) => acceptAll(columnOf(well)), true);
export const markAbsent = action((pick) => [changeOf(pick, "absent")], true);
export const release = action((pick, found) => (found.edit ? [changeOf(pick, null)] : null));
export const takeOther = action((pick, { other }) => (other === null ? null : [changeOf(pick, "accept", other)]));

/** Move the selected top by steps of 0.1 m or half a foot. */
export const nudge = action((pick, { mark }, steps) => {
  return mark && [changeOf(pick, "move", mark.md + steps * (state.field.unit === "m" ? 0.1 : 0.1524))];
});

let deciding = false;

/** Act on a click, unless the last click is still being saved: the pick that comes next has not been seen yet. */
async function clicked(act) {
  if (deciding) return;
  deciding = true;
  await act().finally(() => (deciding = false));
}

function show() {
  const pick = state.selected;
  const column = pick && columnOf(pick.well);
  $("nothing").hidden = Boolean(column);
  $("selection").hidden = !column;
  if (!column) return;
  const found = lookUp(pick);
  const { row, mark, other, queued } = found;
  const missing = (top) => WORDS[column.picks.find((one) => one.top === top)?.status]?.toLowerCase();
  setOptions($("pick-top"), [...state.colours.keys()].map((top) => [top, missing(top) ? `${top} (${missing(top)})` : top]));
  $("pick-top").value = pick.top;
  $("pick-well").textContent = pick.well;
  $("pick-unit").textContent = `${state.field.unit} MD`;

  const own = { picked: "Picked", given: row?.origin === "accepted" ? "Accepted" : "Interpreter's" }[row?.status];
  $("pick-state").textContent = (found.decided ? DECIDED[found.edit.action] : null) ?? own ?? WORDS[row?.status] ?? "Not picked";
  $("pick-range").textContent = mark?.kind === "picked" ? `80% within ${depthText(mark.low)}–${depthText(mark.high)}` : "";
  const remarks = [queued?.reason || row?.notes, !mark && "double-click the log to place it"];
  const reason = state.drag?.refusal || remarks.filter(Boolean).join("; ");
  Object.assign($("pick-reason"), { textContent: reason, title: reason });

  $("other-depth").hidden = other === null;
  $("other-depth").textContent = other === null ? "" : `Take ${depthText(other, 2)}`;
  $("other-depth").title = "The other depth that the model suggests (S)";
  $("release").hidden = !found.edit;
  $("absent").disabled = row?.status === "absent" && found.decided;
  $("accept").disabled = !mark && !confirming(pick, found);
  $("accept-words").textContent = confirming(pick, found) ? "Confirm" : "Accept";
  $("accept-well").hidden = !column.picks.some((one) => one.status === "picked");
}

on("section selection queue", show);
const BUTTONS = { accept, "accept-well": acceptWell, absent: markAbsent, release, "other-depth": takeOther };
for (const [id, act] of Object.entries(BUTTONS)) onSingleClick(id, () => clicked(act));
$("next").onclick = () => inTurn(() => step(1));
$("pick-top").onchange = ({ target }) => select({ well: state.selected.well, top: target.value });
