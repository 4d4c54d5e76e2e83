// The mouse on the panel: panning, zooming, and dragging tops.

import { call, merged } from "./api.js";
import { $, toast } from "./dom.js";
import { changeOf, edit, inTurn } from "./edits.js";
import { camera, depthY, levelAt, mdOf, placeColumns, AXIS, HEAD } from "./layout.js";
import { clamp } from "./paint.js";
import { redraw, zoomBy } from "./panel.js";
import { readout } from "./readout.js";
import { reload, toggleWell } from "./section.js";
import { announce, columnOf, depthText, isSelected, select, state } from "./state.js";
import { isOwn } from "./tops.js";

const GRIP = 6; // pixels from a top within which it can be taken
const canvas = $("panel");

let press = null; // {x, y, top, scroll, mark, column, moved}

/** Return the well under the pointer, and the top there; of tops that coincide, the selected one. */
function under({ offsetX: x, offsetY: y }) {
  const place = placeColumns().find(({ left, right }) => x >= Math.max(left, AXIS) && x <= Math.min(right, camera.right));
  if (!place) return {};
  const { column } = place;
  if (y < HEAD) return { column, closes: state.tab === "section" && y < 34 && x > place.right - 18 };
  const away = (mark) => Math.abs(depthY(column, mark.md) - y) - (isSelected(column.well, mark.top) ? 2 : 0);
  const near = column.marks.filter((mark) => isOwn(column, mark) && away(mark) <= GRIP);
  return { column, mark: near.sort((one, other) => away(one) - away(other))[0], md: mdOf(column, levelAt(y)) };
}

const preview = merged(async () => {
  const { drag } = state;
  if (!drag) return;
  const { refusal, marks, zones, picks } = await call("preview", { change: changeOf(drag, "move", drag.md) });
  if (state.drag !== drag) return;
  drag.refusal = refusal;
  if (!refusal) Object.assign(columnOf(drag.well), { marks, zones, picks });
  announce("selection");
});

canvas.onpointerdown = (event) => {
  if (event.button || state.drag) return;
  canvas.setPointerCapture(event.pointerId);
  press = { ...under(event), x: event.offsetX, y: event.offsetY, top: camera.top, scroll: camera.scroll };
  if (press.mark) select({ well: press.column.well, top: press.mark.top });
};

canvas.onpointermove = (event) => {
  const here = under(event);
  $("readout").textContent = here.md === undefined ? "" : readout(here);
  if (!press) return void (canvas.style.cursor = here.mark ? "ns-resize" : here.closes ? "pointer" : "grab");
  const [across, down] = [event.offsetX - press.x, event.offsetY - press.y];
  if (!(press.moved ||= Math.abs(press.mark ? down : Math.hypot(across, down)) >= 3)) return;
  if (press.mark) {
    const md = mdOf(press.column, levelAt(depthY(press.column, press.mark.md) + down));
    Object.assign((state.drag ??= { ...state.selected, held: true }), { md: +depthText(md, 2) * state.field.metres });
    preview();
  } else {
    Object.assign(camera, { top: press.top - down / camera.scale, scroll: press.scroll - across });
  }
  redraw();
};

canvas.onpointerup = () => {
  const [ended, drag] = [press, state.drag];
  press = null;
  if (ended?.mark && drag?.held) {
    drag.held = false;
    const change = changeOf(drag, "move", drag.md);
    inTurn(() => edit([change]));
  } else if (ended?.closes && !ended.moved) {
    toggleWell(ended.column.well);
  } else if (ended?.column && ended.y < HEAD && !ended.moved && state.colours.size) {
    select({ well: ended.column.well, top: state.selected?.top ?? [...state.colours.keys()][0] });
  }
};

canvas.onpointercancel = cancelDrag;
canvas.onpointerleave = () => ($("readout").textContent = "");

// A double-click on a menu closes it at the first click, and the second falls on the panel beneath.
let firstClicked = null;
addEventListener("mousedown", ({ detail, target }) => detail === 1 && (firstClicked = target), true);

canvas.ondblclick = (event) => {
  const { column, mark, md } = under(event);
  if (md === undefined || mark || firstClicked !== canvas) return;
  if (!state.selected) return toast("Select a top first; a double-click then puts it here.");
  const pick = { well: column.well, top: state.selected.top };
  select(pick);
  inTurn(() => edit([changeOf(pick, "move", +depthText(md, 2) * state.field.metres)]));
};

canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    if (press) return;
    const [across, down] = event.shiftKey ? [event.deltaY + event.deltaX, 0] : [event.deltaX, event.deltaY];
    if (event.ctrlKey || event.metaKey) zoomBy(Math.exp(-clamp(down, -25, 25) / 100), event.offsetY);
    else Object.assign(camera, { top: camera.top + down / camera.scale, scroll: camera.scroll + across });
    redraw();
  },
  { passive: false },
);

/** Drop a drag without editing, and tell whether there was one. */
export function cancelDrag() {
  const dragging = Boolean(press && state.drag);
  press = null;
  if (dragging) {
    state.drag = null;
    reload();
  }
  return dragging;
}
