// The review queue: the picks that nobody has decided on, in order for review.

import { call, merged } from "./api.js";
import { $, element, setOptions, swatch } from "./dom.js";
import { prepare, review } from "./section.js";
import { announce, isSelected, on, state } from "./state.js";

let place = 0; // in the queue of the pick last opened, which is kept when that pick leaves the queue
let opened = null;

/** The user's place in the queue, to be kept over a reload of the page. */
export const queuePlace = {
  read: () => ({ place, top: $("queue-top").value }),
  restore(kept) {
    place = kept.place;
    if (state.colours.has(kept.top)) $("queue-top").value = kept.top;
  },
};

export const loadQueue = merged(async () => {
  const { total, rows, picking } = await call("queue", { top: $("queue-top").value });
  state.queue = rows;
  const moved = rows.findIndex((row) => row.well === opened?.well && row.top === opened.top);
  if (moved >= 0) place = moved; // or the pick after it would be skipped once it is decided
  $("queue-count").textContent = total.toLocaleString("en");
  const none = picking ? "Picks appear here as they are made." : "No picks to review.";
  const remark = total ? `and ${(total - rows.length).toLocaleString("en")} more` : none;
  const ending = total && total === rows.length ? [] : [element("li", { className: "remark" }, remark)];
  $("queue").replaceChildren(...rows.map(item), ...ending);
  highlight();
  announce("queue");
});

/** Open the pick after the selected one, or the one before it. */
export async function step(direction) {
  const at = state.queue.findIndex((row) => isSelected(row.well, row.top));
  const next = at >= 0 && state.tab === "review" ? at + direction : place + Math.min(direction, 0);
  await open(Math.max(0, Math.min(next, state.queue.length - 1)));
}

async function open(at) {
  if (!state.queue[at]) return;
  place = at;
  opened = state.queue[at];
  $("queue").children[at].scrollIntoView({ block: "nearest" });
  const [pick, next] = state.queue.slice(at);
  await review(pick);
  if (next) prepare(next);
}

function item(row, at) {
  const doubt = element("span", { className: "doubt", title: `Doubt ${Math.round(100 * row.doubt)}%` });
  doubt.style.setProperty("--share", `${100 * row.doubt}%`);
  const { reason } = row;
  const name = element("span", {}, element("b", {}, row.well), " ", element("span", {}, row.top));
  const parts = [swatch(state.colours.get(row.top)), name, doubt, element("small", {}, reason)];
  return element("li", { onclick: () => open(at) }, ...parts);
}

function highlight() {
  state.queue.forEach((row, at) => $("queue").children[at].classList.toggle("on", isSelected(row.well, row.top)));
}

on("selection", highlight);
on("tops", () => setOptions($("queue-top"), [["", "All tops"], ...[...state.colours.keys()].map((top) => [top, top])]));
$("queue-top").onchange = () => ((place = 0), (opened = null), loadQueue());
