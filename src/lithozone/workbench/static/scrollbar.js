// The scrollbar under the panel, which shows when wells lie off the screen.

import { $ } from "./dom.js";
import { camera } from "./layout.js";

const MARGIN = 26; // pixels after the last well, which hold no log

const bar = $("scrollbar");
const thumb = bar.firstElementChild;

/** Match the bar to the camera. */
export function showScrollbar(anyWells) {
  bar.hidden = !anyWells || camera.overflow <= MARGIN;
  const whole = camera.right + camera.overflow;
  thumb.style.width = `${(100 * camera.right) / whole}%`;
  thumb.style.left = `${(100 * camera.scroll) / whole}%`;
}

/** Let the bar be dragged or clicked, calling `redraw` as the camera moves. */
export function followScrollbar(redraw) {
  let grip = 0; // pixels from the thumb's left end to the pointer
  const scrollTo = ({ clientX }) => {
    const { left, width } = bar.getBoundingClientRect();
    camera.scroll = ((clientX - grip - left) / width) * (camera.right + camera.overflow);
    redraw();
  };
  bar.onpointerdown = (event) => {
    const { left, width } = thumb.getBoundingClientRect();
    grip = event.target === thumb ? event.clientX - left : width / 2;
    bar.setPointerCapture(event.pointerId);
    scrollTo(event);
  };
  bar.onpointermove = (event) => bar.hasPointerCapture(event.pointerId) && scrollTo(event);
}
