// Building the page. Users' text only ever becomes text nodes.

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

export const capitalised = (words) => words[0].toUpperCase() + words.slice(1);

let toastTimer;

export function toast(message) {
  Object.assign($("toast"), { textContent: capitalised(message), hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), Math.max(6000, 70 * message.length));
}
