// The export menu.

import { call } from "./api.js";
import { $, element, toast } from "./dom.js";
import { inTurn } from "./edits.js";
import { camera, levelAt, HEAD } from "./layout.js";
import { state } from "./state.js";

const LABELS = { csv: "CSV", xlsx: "Excel", parquet: "Parquet", petrel: "Petrel well tops", opendtect: "OpendTect markers", rms: "RMS points", "rms-picks": "RMS well picks" };

export function offerDownloads() {
  $("formats").replaceChildren(...state.field.formats.map((format) => item(LABELS[format] ?? format, () => call("export", { format }))));
  $("pictures").replaceChildren(...["png", "pdf"].map((format) => item(format.toUpperCase(), () => picture(format))));
}

function picture(format) {
  const wells = state.columns.map((column) => column.well);
  return call("figure", { wells, datum: state.datum, window: [HEAD, camera.height].map(levelAt), format, hidden: [...state.hiddenTracks] });
}

function item(label, fetchFile) {
  async function onclick() {
    $("export-menu").hidePopover();
    Object.assign($("export"), { disabled: true, textContent: "Exporting…" });
    try {
      await inTurn(() => {}); // edits that are still on their way belong in the file
      const file = await fetchFile();
      const href = URL.createObjectURL(file);
      element("a", { href, download: file.name }).click();
      if (file.remarks) toast(file.remarks);
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } finally {
      Object.assign($("export"), { disabled: false, textContent: "Export" });
    }
  }
  return element("button", { onclick }, label);
}
