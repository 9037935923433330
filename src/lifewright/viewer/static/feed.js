// The loop that asks for frames, one at a time, and the queue of commands.
//
// Play is driven from here: a frame that says `tick` starts the next step, which the server computes
// while this one is painted. So a hidden tab costs nothing, and no generation goes unseen.

import { LostError, post, unpacked } from "./api.js";
import { camera } from "./camera.js";
import { setShown } from "./dom.js";
import { notify } from "./notices.js";
import { boxOf, spelled } from "./numbers.js";
import { changed, view, world } from "./state.js";

/** Generations a second at the speeds below 0, the last being -1. */
export const SLOW_RATES = [1, 3, 6, 15, 30];
/** A step that has taken this long is shown as work in progress. */
export const LONG_STEP_MS = 400;
const IDLE_MS = 1000;
const LONG_STEP_POLL_MS = 100;

let waiting = []; // For a frame that has yet to be asked for.
let wake = () => {};
let asked = ""; // The last window.
let nextTick = 0;
let commands = Promise.resolve();
let unanswered = 0;

const windowKey = () => `${camera.level} ${spelled(camera.window())}`;
const mayTick = () => world.playing && !view.strokes.length;

/** Resolves once a frame that was asked for after this call has come, or failed to. */
function refresh() {
  wake();
  return new Promise((resolve) => waiting.push(resolve));
}

export function refreshIfMoved() {
  if (windowKey() !== asked) wake();
}

/** Send a request after all earlier ones, and resolve to its answer once its effect is known. */
export async function queued(route, body) {
  const answer = commands.then(() => post(route, body));
  commands = answer.catch(() => {});
  unanswered += 1;
  const slow = setTimeout(setShown, LONG_STEP_MS, "working", true);
  try {
    return await answer;
  } finally {
    unanswered -= 1;
    clearTimeout(slow);
    if (!unanswered) setShown("working", false);
    await refresh();
  }
}

export const command = (name, fields = {}) => queued("command", { do: name, ...fields });

/** A pause goes ahead of the queue, and again behind it in case a `play` is waiting there. */
export async function pause() {
  if (unanswered) await post("command", { do: "pause" });
  await command("pause");
}

async function fetchFrame() {
  const [now, key] = [performance.now(), windowKey()];
  const tick = Boolean(mayTick()) && (world.speed >= 0 || now >= nextTick);
  if (tick && world.speed < 0) {
    const gap = 1000 / SLOW_RATES.at(world.speed);
    nextTick = now - nextTick < gap ? nextTick + gap : now + gap;
  }
  asked = key;
  const seen = view.picture?.key === key ? view.picture.version : "";
  const request = { window: spelled(camera.window()), level: camera.level, seen, tick };
  const { picture, notices, ...state } = unpacked(await post("frame", request));

  if (picture) view.picture = { ...picture, key };
  for (const [kind, text] of notices) notify(kind, text);
  for (const name of ["bbox", "selection", "floating"]) state[name] = boxOf(state[name]);
  const isSameStep = state.busy && world.busy && state.goal === world.goal;
  Object.assign(world, state, { isKnown: true, busySince: isSameStep ? world.busySince : now });
}

/** How long nothing needs asking. */
function restMs() {
  const now = performance.now();
  if (waiting.length || windowKey() !== asked) return 0;
  if (world.busy) return now - world.busySince > LONG_STEP_MS ? LONG_STEP_POLL_MS : 0;
  if (view.picture?.key !== asked) return 0;
  if (!mayTick()) return IDLE_MS;
  return world.speed < 0 ? nextTick - now : 0;
}

/** Runs for as long as the page is open, and calls `onFrame` after each frame. */
export async function feed(onFrame) {
  for (;;) {
    const served = waiting;
    waiting = [];
    const painted = new Promise(requestAnimationFrame);
    let hasFailed = false;
    try {
      await fetchFrame();
      view.isLost = false;
      onFrame();
    } catch (error) {
      hasFailed = true;
      view.isLost = error instanceof LostError;
      if (!view.isLost) notify("error", error.message);
    }
    changed();
    for (const resolve of served) resolve();
    await painted;
    const rest = hasFailed ? IDLE_MS : restMs();
    if (rest > 0) {
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, rest);
      });
    }
  }
}
