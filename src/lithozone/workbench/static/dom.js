// Building the page. Users' text only ever becomes text nodes.

import { state } from "./state.js";

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function swatch(colour) {
  const made = element("i");
  made.style.background = colour;
  return made;
}

/** Fill a select from [value, label] pairs, keeping its choice where that is still offered. */
export function setOptions(select, pairs) {
  const chosen = select.value;
  select.replaceChildren(...pairs.map(([value, label]) => new Option(label, value)));
  if (pairs.some(([value]) => value === chosen)) select.value = chosen;
}

/** Act on a button's click, but not on the second of a double-click, which would land on whatever came next. */
export function onSingleClick(id, act) {
  $(id).onclick = ({ detail }) => detail > 1 || void act();
}

/** Begin a message with a capital, unless it begins with one of the user's own names. */
export function capitalised(words) {
  const names = [state.field?.name, ...state.colours.keys(), ...(state.field?.wells ?? []).map((well) => well.name)];
  return names.some((name) => words.startsWith(`${name} `)) ? words : words[0].toUpperCase() + words.slice(1);
}

let toastTimer;

export function toast(message) {
  Object.assign($("toast"), { textContent: capitalised(message), hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), Math.max(6000, 70 * message.length));
}
