// Opening the section that the page's address names, and coming back to the same view after a reload.

import { toast } from "./dom.js";
import { camera } from "./layout.js";
import { queuePlace } from "./queue.js";
import { changeView } from "./section.js";
import { select, state } from "./state.js";

const storageKey = () => `${state.field.key} view`;
const isWell = (name) => state.field.wells.some((well) => well.name === name);

/** Open the view that this tab had before it was reloaded, or else the address's. */
export function openView() {
  const kept = JSON.parse(sessionStorage.getItem(storageKey()));
  if (kept?.hash !== location.hash || !kept.wells.every(isWell)) return openAddress();
  state.hiddenTracks = new Set(kept.hiddenTracks);
  state.views = { section: kept.section, review: { ...kept.review, shares: new Map(kept.review.shares) } };
  queuePlace.restore(kept.queue);
  return changeView(kept.tab, {}, () => {
    Object.assign(camera, kept.camera);
    select(kept.selected);
  });
}

function keepView() {
  if (!state.field) return;
  const { tab, selected, views: { section, review } } = state;
  const view = {
    hash: location.hash,
    wells: [...section.wells, ...review.wells],
    tab,
    selected,
    section,
    review: { ...review, shares: [...review.shares] },
    hiddenTracks: [...state.hiddenTracks],
    queue: queuePlace.read(),
    camera: { top: camera.top, scale: camera.scale, scroll: camera.scroll },
  };
  sessionStorage.setItem(storageKey(), JSON.stringify(view));
}

/** Open the section that the address names, or else the field's first, and say what could not be followed. */
function openAddress() {
  const { section, mostWells } = state.field;
  const address = new URLSearchParams(location.hash.slice(1));
  const named = [...new Set(address.getAll("well"))];
  const wells = named.filter(isWell);
  const asked = address.get("datum");
  const datums = ["md", "tvdss", ...state.colours.keys()];
  const datum = datums.find((one) => one === asked) ?? datums.find((one) => one.toLowerCase() === asked?.toLowerCase());
  const remarks = [
    wells.length < named.length && `This field has no well ${named.filter((name) => !wells.includes(name)).join(", ")}.`,
    wells.length > mostWells && `A section holds at most ${mostWells} wells, so the rest are left out.`,
    asked && !datum && `There is no datum “${asked}”, so the section hangs on ${state.field.datum}.`,
  ].filter(Boolean);
  if (remarks.length) toast(remarks.join(" "));
  return changeView("section", { wells: wells.length ? wells.slice(0, mostWells) : section, datum: datum ?? state.field.datum });
}

addEventListener("hashchange", () => state.field && openAddress());
addEventListener("pagehide", keepView);
