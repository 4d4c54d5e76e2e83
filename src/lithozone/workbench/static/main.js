// Starting the workbench.

import { openView } from "./address.js";
import { call, Refusal } from "./api.js";
import "./depth-box.js";
import { $, toast } from "./dom.js";
import { offerDownloads } from "./downloads.js";
import { openHistory } from "./edits.js";
import "./finish.js";
import "./keys.js";
import { announce, state } from "./state.js";
import { follow } from "./status.js";

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});

state.field = await call("field");
state.colours = new Map(state.field.tops);
document.title = `${state.field.name} · lithozone`;
$("field-name").textContent = state.field.name;
$("synthetic").hidden = !state.field.synthetic;
announce("tops");
offerDownloads();
openHistory();
await openView().finally(follow);
