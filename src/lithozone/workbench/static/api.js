// Calls to the server.

/** An answer that the user should read: the server's refusal, or that it cannot be reached. */
export class Refusal extends Error {}

/** Return the result of a call; a File, with the writer's `remarks`, if it is a download. */
export async function call(name, parameters = {}) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(parameters) };
  const response = await fetch(`/api/${name}`, request).catch(() => {
    const message = "The server does not answer, so nothing can be saved. Start “lithozone serve” again to go on.";
    throw Object.assign(new Refusal(message), { unreachable: true });
  });
  const fileName = response.headers.get("content-disposition")?.match(/filename="(.+)"/)[1];
  if (fileName) {
    const remarks = decodeURIComponent(response.headers.get("x-remarks") ?? "");
    return Object.assign(new File([await response.blob()], fileName), { remarks });
  }
  if (response.status >= 500) throw new Refusal("The server failed; its terminal shows why. Saved edits are safe.");
  const result = JSON.parse(await response.text(), unpack);
  if (result?.error) throw new Refusal(result.error);
  return result;
}

function unpack(_, value) {
  if (typeof value?.float32 !== "string") return value;
  const text = atob(value.float32);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Float32Array(bytes.buffer);
}

/** Wrap an async function so that calls made while it runs are merged into one more run after it. */
export function merged(work) {
  let running = null;
  let waiting = null;
  return function run() {
    if (!running) return (running = work().finally(() => (running = null)));
    return (waiting ??= running.catch(() => {}).then(() => ((waiting = null), run())));
  };
}
