// The keyboard.

import { $ } from "./dom.js";
import { inTurn, redo, undo } from "./edits.js";
import { cancelDrag } from "./gestures.js";
import { accept, acceptWell, markAbsent, nudge, release, takeOther } from "./inspector.js";
import { zoomBy } from "./panel.js";
import { step } from "./queue.js";
import { select, state } from "./state.js";
import { fitTops, hangOn } from "./toolbar.js";

const PLAIN = {
  j: () => inTurn(() => step(1)),
  k: () => inTurn(() => step(-1)),
  // A key held down must not decide on picks that were never seen.
  a: ({ shiftKey, repeat }) => repeat || (shiftKey ? acceptWell() : accept()),
  x: ({ repeat }) => repeat || markAbsent(),
  r: () => release(),
  s: () => takeOther(),
  f: () => state.selected && hangOn(state.selected.top),
  arrowup: ({ shiftKey }) => nudge(shiftKey ? -10 : -1),
  arrowdown: ({ shiftKey }) => nudge(shiftKey ? 10 : 1),
  "+": () => zoomBy(1.4),
  "=": () => zoomBy(1.4),
  "-": () => zoomBy(1 / 1.4),
  0: fitTops,
  "?": () => $("help").togglePopover(),
};
const WITH_CONTROL = { z: ({ shiftKey }) => (shiftKey ? redo() : undo()), y: redo };

addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.altKey) return;
  if (event.key === "Escape") return void (cancelDrag() || select(null));
  const act = (event.ctrlKey || event.metaKey ? WITH_CONTROL : PLAIN)[event.key.toLowerCase()];
  if (!act || state.drag?.held) return;
  event.preventDefault();
  act(event);
});

// Give the keys back once a list has been chosen from.
addEventListener("change", ({ target }) => target.matches("select") && target.blur());
$("undo").onclick = undo;
$("redo").onclick = redo;
