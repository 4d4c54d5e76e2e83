// The box that shows the selected top's depth, and moves it to one that is typed.

import { $, toast } from "./dom.js";
import { changeOf, edit, inTurn } from "./edits.js";
import { columnOf, depthText, lookUp, on, state } from "./state.js";

const box = $("pick-md");

// The change that the typing is for. It is fixed at the first keystroke, since a click elsewhere selects another top
// before the box hears that it has been left.
let typing = null;

function show() {
  if (typing || !state.selected) return;
  const { mark } = lookUp(state.selected);
  const text = mark ? depthText(mark.md, 2) : "";
  if (box.value !== text) box.value = text;
}

function save() {
  const [change, typed, unreadable] = [typing, box.valueAsNumber, box.validity.badInput];
  typing = null;
  if (change && Number.isFinite(typed)) {
    const md = typed * state.field.metres;
    const [first, last] = columnOf(change.well)?.logged ?? [];
    inTurn(async () => {
      await edit([{ ...change, after: { ...change.after, md } }]);
      if (md < first || md > last) toast(`${change.top} is now ${md < first ? "above" : "below"} the log of ${change.well}.`);
    });
  } else {
    if (unreadable) toast("That is not a depth, so nothing was moved.");
    show();
  }
}

box.oninput = () => (typing ??= state.selected && changeOf(state.selected, "move"));
box.onblur = () => document.hasFocus() && save(); // switching to another window leaves a depth half typed
box.onkeydown = ({ key }) => {
  if (key === "Escape") typing = null;
  if (key === "Escape" || key === "Enter") box.blur();
};
on("section selection", show);
