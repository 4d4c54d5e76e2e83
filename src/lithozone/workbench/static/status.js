// Following the server: background work, and edits made in other tabs.

import { call, merged, Refusal } from "./api.js";
import { $, capitalised, onSingleClick, toast } from "./dom.js";
import { inTurn, saved } from "./edits.js";
import { refreshMap } from "./map.js";
import { loadQueue } from "./queue.js";
import { forgetTracks, reload } from "./section.js";
import { announce, on, state } from "./state.js";

const POLL_MS = 1000;

let last = null;

const poll = merged(async () => {
  const known = saved.revision;
  const now = await call("status");
  if (now.key !== state.field.key) return location.reload(); // another field is now served at this address
  const before = last ?? { epoch: state.field.epoch };
  last = now;
  show(now);
  if (now.notice && now.notice !== before.notice) toast(now.notice);
  if (setTops(now.tops) || before.epoch !== now.epoch) {
    forgetTracks();
    await reload();
  }
  if (!saved.busy() && known === saved.revision && known !== now.revision) {
    saved.revision = now.revision;
    if (known !== null) toast("Edits made in another tab are now shown here.");
    await reload();
  }
  if (now.version !== before.version) {
    refreshMap();
    await loadQueue();
  }
});

/** Take the tops' names and colours, and tell whether they are new. */
function setTops(tops) {
  if (JSON.stringify([...state.colours]) === JSON.stringify(tops)) return false;
  state.colours = new Map(tops);
  announce("tops");
  return true;
}

export async function follow() {
  try {
    await poll();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    last = { epoch: NaN }; // so that everything is fetched again when the server is back
    show({ problem: error.message });
  } finally {
    setTimeout(follow, POLL_MS);
  }
}

function show({ progress, draft, problem, edits, notice }) {
  $("retrain").title = `Train again with the accepted and moved picks. ${notice ?? ""}`;
  Object.assign($("problem"), { textContent: problem && capitalised(problem), hidden: !problem });
  $("saved").textContent = edits ? `${edits.toLocaleString("en")} ${edits === 1 ? "edit" : "edits"} saved` : "";
  $("job").hidden = !progress;
  if (!progress) return;
  const [task, done, total] = progress;
  $("job-text").textContent = `${draft ? "Draft picks for now. " : ""}${task}${total ? ` ${Math.round((100 * done) / total)}%` : ""}`;
  if (total) Object.assign($("job-bar"), { max: total, value: done });
  else $("job-bar").removeAttribute("value");
}

on("edited", poll);
onSingleClick("retrain", () => inTurn(() => call("retrain")).then(poll)); // edits on their way are learned from too
