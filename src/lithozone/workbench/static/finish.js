// Calling the selected well finished, and taking that back.

import { $, onSingleClick } from "./dom.js";
import { acceptAll, changeOf, edit, inTurn, WHOLE_WELL } from "./edits.js";
import { loadQueue, step } from "./queue.js";
import { columnOf, on, state } from "./state.js";

const question = $("finish-question");
let askedOf = null; // the well that the question is about

/** Return the change that makes a well finished or not. No edit is needed to agree with the wells table. */
function verdict({ well, finishedInTable }, finished) {
  return changeOf({ well, top: WHOLE_WELL }, finished === finishedInTable ? null : finished ? "finish" : "reopen");
}

function finish(well, accepting) {
  question.hidePopover();
  return inTurn(async () => {
    const column = columnOf(well);
    if (!column) return;
    await edit([...(accepting ? acceptAll(column) : []), verdict(column, true)]);
    if (state.tab === "review") await loadQueue().then(() => step(1));
  });
}

/** A finished well loses our undecided picks, so the user is first asked what becomes of them. */
function toggle() {
  const well = state.selected?.well;
  inTurn(() => {
    const column = columnOf(well);
    if (!column) return;
    if (column.finished) return edit([verdict(column, false)]);
    const undecided = column.picks.filter((row) => row.status === "picked").map((row) => row.top);
    if (!undecided.length) return void finish(well, false);
    askedOf = well;
    $("finish-words").textContent = `${well} has picks that you have not decided on: ${undecided.join(", ")}.`;
    question.showPopover();
  });
}

on("section selection", () => {
  const finished = Boolean(state.selected && columnOf(state.selected.well)?.finished);
  $("finish").textContent = finished ? "Reopen well" : "Finish well";
  if (state.selected?.well !== askedOf) question.hidePopover();
});
onSingleClick("finish", toggle);
onSingleClick("finish-accepting", () => finish(askedOf, true));
onSingleClick("finish-dropping", () => finish(askedOf, false));
