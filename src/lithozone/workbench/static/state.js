// What the page shows. Depths are metres everywhere but in `picks` rows, which are in the user's unit.

export const state = {
  field: null, // names, places and colours
  colours: new Map(), // of each top, shallowest first
  tab: "section",
  views: {
    section: { wells: [], datum: "md" },
    review: { wells: [], datum: "md", shares: new Map() },
  },
  columns: [], // the wells of the present view, as the server describes them, with their tracks
  datum: "md", // that the columns are hung on
  distances: [],
  window: [0, 100], // holds the tops
  reach: 20, // above and below a pick under review
  hiddenTracks: new Set(),
  selected: null, // {well, top}
  drag: null, // {well, top, md, held, refusal}; kept after the button is let go, until the edit is saved
  queue: [],
};

const events = new EventTarget();

/** Events: "section", "selection", "queue", "edited" and "tops" (their names or order). */
export function on(names, listener) {
  for (const name of names.split(" ")) events.addEventListener(name, () => listener());
}

export function announce(name) {
  events.dispatchEvent(new Event(name));
}

export const view = () => state.views[state.tab];
export const columnOf = (well) => state.columns.find((column) => column.well === well);
export const isSelected = (well, top) => state.selected?.well === well && state.selected.top === top;

export function select(pick) {
  state.selected = pick && { well: pick.well, top: pick.top };
  announce("selection");
}

/** Return a top's row of picks, its row of the queue, its edit, its mark, and any other depth that the model suggests. */
export function lookUp({ well, top }) {
  const column = columnOf(well);
  const marks = column?.marks.filter((mark) => mark.top === top && mark.kind !== "other") ?? [];
  const row = column?.picks.find((one) => one.top === top);
  const suggestion = marks.slice(1).find((mark) => mark.kind === "picked");
  const queued = state.queue.find((one) => one.well === well && one.top === top);
  const alternative = row?.md_alternative;
  return {
    row,
    queued,
    edit: column?.edits.find((edit) => edit.top === top) ?? null,
    decided: column?.decided.includes(top),
    mark: marks[0],
    other: suggestion?.md ?? (Number.isFinite(alternative) ? alternative * state.field.metres : null),
  };
}

export const depthText = (metres, digits = 1) => (metres / state.field.metres).toFixed(digits);
