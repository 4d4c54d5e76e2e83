// What the map and the panel share in drawing on a canvas.

export const INK = "#1c2733";
export const MUTED = "#66727f";
export const FRAME = "#8d99a5";
export const ACCENT = "#14688c";

/** Keep a canvas sharp at any size, and return a function that asks for `draw(context, width, height)`. */
export function surface(canvas, draw) {
  const context = canvas.getContext("2d", { alpha: false });
  let asked = false;
  function paint() {
    asked = false;
    const { clientWidth, clientHeight } = canvas;
    const [width, height] = [clientWidth, clientHeight].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    box(context, 0, 0, clientWidth, clientHeight, "#fff");
    draw(context, clientWidth, clientHeight);
  }
  new ResizeObserver(paint).observe(canvas);
  return () => {
    if (!asked) requestAnimationFrame(paint);
    asked = true;
  };
}

export function box(context, x, y, width, height, colour) {
  context.fillStyle = colour;
  context.fillRect(x, y, width, height);
}

export function trace(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

export function line(context, points, colour, width = 1, dashes = []) {
  trace(context, points);
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.setLineDash(dashes);
  context.stroke();
  context.setLineDash([]);
}

export function polygon(context, points, colour) {
  trace(context, points);
  context.fillStyle = colour;
  context.fill();
}

const FONT = '"Segoe UI", -apple-system, "Helvetica Neue", Arial, sans-serif';

export function text(context, words, x, y, { size = 11, bold, colour = INK, align = "left", most, upright } = {}) {
  context.font = `${bold ? "600 " : ""}${size}px ${FONT}`;
  Object.assign(context, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  if (!upright) return context.fillText(words, x, y, most);
  context.save();
  context.translate(x, y);
  context.rotate(-Math.PI / 2);
  context.fillText(words, 0, 0, most);
  context.restore();
}

export function textWidth(context, words, size = 11) {
  context.font = `600 ${size}px ${FONT}`;
  return context.measureText(words).width;
}

/** Write words in a filled tag that starts at x. */
export function tag(context, words, x, y, colour) {
  context.beginPath();
  context.roundRect(x, y - 9, textWidth(context, words) + 12, 18, 3);
  context.fillStyle = colour;
  context.fill();
  text(context, words, x + 6, y + 0.5, { bold: true, colour: "#fff" });
}

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

export function blend(colour, other, share) {
  const ends = channels(other);
  return `rgb(${channels(colour).map((start, at) => Math.round(start + share * (ends[at] - start)))})`;
}

/** Return a function from a share, 0 to 1, to its colour along these stops. */
export function gradient(stops) {
  const shades = Array.from({ length: 64 }, (_, step) => {
    const along = (step / 63.001) * (stops.length - 1);
    return blend(stops[Math.floor(along)], stops[Math.floor(along) + 1], along % 1);
  });
  return (share) => shades[Math.round(63 * clamp(share, 0, 1))];
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** Return the smallest of 1, 2 or 5 times a power of ten that is at least `least`. */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].find((step) => step * power >= least) * power;
}

/** Write a number without the noise of binary fractions. */
export const short = (value) => String(+value.toPrecision(7));
