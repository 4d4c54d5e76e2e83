// Making edits, with undo and redo. Each change names the edit it replaces, so the server can refuse a stale one.

import { call } from "./api.js";
import { $, toast } from "./dom.js";
import { reload } from "./section.js";
import { announce, columnOf, lookUp, select, state } from "./state.js";

const STEPS_KEPT = 500;

/** The `top` of a decision on a whole well. */
export const WHOLE_WELL = "";

let history = { done: [], undone: [] }; // lists of changes; of this tab alone, and kept over a reload of the page
let turn = Promise.resolve();
let waiting = 0;
let refusedStep = null; // that undo or redo last failed on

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

/** Return the changes that accept all of our picks in a well. */
export function acceptAll({ picks }) {
  return picks.filter((row) => row.status === "picked").map((row) => changeOf(row, "accept", lookUp(row).mark.md));
}

export function edit(changes) {
  return save(changes, (made) => (history = { done: [...history.done, made].slice(-STEPS_KEPT), undone: [] }));
}

export const undo = () => inTurn(() => reverse(history.done, history.undone, "Undo"));
export const redo = () => inTurn(() => reverse(history.undone, history.done, "Redo"));

async function reverse(from, to, verb) {
  const step = from.at(-1);
  if (!step) return;
  const swapped = step.map((change) => ({ ...change, before: change.after, after: change.before }));
  try {
    await save(swapped, (made) => (from.pop(), to.push(made)));
  } catch (refusal) {
    if (refusal.unreachable) throw refusal;
    // A step that another tab has built on can never be undone, and must not block the steps before it for good.
    const again = refusedStep === step;
    if (again) from.pop();
    refusedStep = step;
    showHistory();
    refusal.message += again ? ". That step is now skipped." : `. ${verb} again to retry it or, failing that, skip it.`;
    throw refusal;
  }
  const [{ well, top }] = step;
  if (!columnOf(well)) toast(`${verb}: ${described(step)}, which is not on screen.`);
  else if (top !== WHOLE_WELL) select({ well, top });
}

function described(step) {
  const [{ well, top }] = step;
  if (step.some((change) => change.top === WHOLE_WELL)) return `finishing or reopening ${well}`;
  return `the edit of ${step.length > 1 ? "several tops" : top} in ${well}`;
}

async function save(changes, onSaved) {
  try {
    const answer = await call("change", { changes });
    saved.revision = answer.revision;
    onSaved(answer.changes);
  } finally {
    if (!state.drag?.held) state.drag = null; // one that is held began while this edit was on its way
    showHistory();
    announce("selection");
    await reload();
    announce("edited");
  }
}

function showHistory() {
  sessionStorage.setItem(state.field.key, JSON.stringify(history));
  for (const [id, verb, steps] of [["undo", "Undo", history.done], ["redo", "Redo", history.undone]]) {
    $(id).disabled = !steps.length;
    $(id).title = steps.length ? `${verb} ${described(steps.at(-1))}` : "";
  }
}
