// Making edits, with undo and redo. Each change names the edit it replaces, so the server can refuse a stale one.

import { call } from "./api.js";
import { $ } from "./dom.js";
import { reload } from "./section.js";
import { announce, lookUp, select, state } from "./state.js";

const STEPS_KEPT = 500;

let history = { done: [], undone: [] }; // lists of changes; of this tab alone, and kept over a reload of the page
let turn = Promise.resolve();
let waiting = 0;

/** The revision of the edits file that this tab last wrote or was told of. */
export const saved = { revision: null, busy: () => waiting > 0 };

export function openHistory() {
  history = JSON.parse(sessionStorage.getItem(state.field.key)) ?? history;
  showHistory();
}

/** Run work after all that was asked for before it, so that quick keystrokes each see the last one's result. */
export function inTurn(work) {
  waiting++;
  const result = turn.then(work);
  turn = result.catch(() => {});
  return result.finally(() => waiting--);
}

/** Return the change that gives a top this action and depth or, with no action, takes its edit away. */
export function changeOf({ well, top }, action, md = null) {
  return { well, top, before: lookUp({ well, top }).edit, after: action ? { well, top, action, md } : null };
}

export function edit(changes) {
  return save(changes, (made) => (history = { done: [...history.done, made].slice(-STEPS_KEPT), undone: [] }));
}

export const undo = () => inTurn(() => reverse(history.done, history.undone));
export const redo = () => inTurn(() => reverse(history.undone, history.done));

async function reverse(from, to) {
  const step = from.at(-1);
  if (!step) return;
  const swapped = step.map((change) => ({ ...change, before: change.after, after: change.before }));
  // A step that another tab has since built on can never be undone, and must not block the steps before it.
  await save(swapped, (made) => (from.pop(), to.push(made)), () => from.pop());
  if (state.columns.some((column) => column.well === step[0].well)) select(step[0]);
}

async function save(changes, onSaved, onRefused) {
  try {
    const answer = await call("change", { changes });
    saved.revision = answer.revision;
    onSaved(answer.changes);
  } catch (refusal) {
    if (!refusal.unreachable) onRefused?.();
    throw refusal;
  } finally {
    state.drag = null;
    showHistory();
    announce("selection");
    await reload();
    announce("edited");
  }
}

function showHistory() {
  sessionStorage.setItem(state.field.key, JSON.stringify(history));
  for (const [id, verb, steps] of [["undo", "Undo", history.done], ["redo", "Redo", history.undone]]) {
    const [first, second] = steps.at(-1) ?? [];
    $(id).disabled = !first;
    $(id).title = first ? `${verb} the edit of ${second ? "several tops" : first.top} in ${first.well}` : "";
  }
}
