// Wire the buttons, the sliders and the keyboard to the actions, and write the `?` sheet.

import { ACTIONS, GROUPS, setSpeed } from "./actions.js";
import { byId, make } from "./dom.js";
import { command } from "./feed.js";
import { setIcon } from "./icons.js";
import { attempt } from "./notices.js";
import { changed, view, world } from "./state.js";
import { isTyping } from "./transfer.js";

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const spelledKey = (key) => (IS_APPLE ? key.replace("Ctrl+", "⌘") : key);
const BY_KEY = new Map(
  Object.values(ACTIONS).flatMap((each) => each.keys.map((key) => [key, each])),
);

function perform(run) {
  if (world.isKnown) attempt(run).then(changed);
  changed();
}

/** Shift is named only where it does not already show in the character, as it does in `?`. */
function chordOf(event) {
  const key = event.key === " " ? "Space" : event.key;
  const isSymbol = key.length === 1 && !/[a-z]/i.test(key);
  // Some keyboards need AltGr, which Windows reports as Ctrl and Alt, or Option, for `[` and `]`.
  if (event.altKey) return isSymbol ? key : null;
  const control = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
  const shift = event.shiftKey && !isSymbol ? "Shift+" : "";
  return control + shift + (key.length === 1 ? key.toUpperCase() : key);
}

function onKey(event) {
  if (isTyping(event) || document.querySelector("dialog[open]")) return;
  const chord = chordOf(event);
  const isControlsOwn =
    (event.target.matches("button") && /^(Enter|Space)$/.test(chord)) ||
    (event.target.matches("input") && /Arrow/.test(chord)) ||
    (chord === "Ctrl+C" && !getSelection().isCollapsed);
  const action = chord === "Enter" && world.floating ? ACTIONS.place : BY_KEY.get(chord);
  if (!action || isControlsOwn) return;
  event.preventDefault();
  perform(() => action.run(event.key));
}

function wireButton(button) {
  const { label, shownKeys, run } = ACTIONS[button.dataset.do];
  button.title = shownKeys.length ? `${label} (${spelledKey(shownKeys[0])})` : label;
  if (button.dataset.icon) {
    setIcon(button, button.dataset.icon);
    button.ariaLabel ??= label;
  }
  button.addEventListener("click", (event) => {
    // After a click, Space should step the pattern and not press the button again.
    if (event.detail && !button.closest("dialog")) byId("board").focus();
    perform(run);
  });
}

/** Follow a slider that is being dragged, skipping the values that come while one is being sent. */
function wireSlider(slider, send) {
  let isSending = false;
  slider.addEventListener("input", () => {
    slider.dataset.wanted = slider.value;
    if (isSending) return;
    isSending = true;
    perform(async () => {
      try {
        for (let sent = null; sent !== slider.dataset.wanted; ) {
          sent = slider.dataset.wanted;
          await send(sent);
        }
      } finally {
        isSending = false;
        delete slider.dataset.wanted;
      }
    });
  });
  slider.addEventListener("pointerup", () => byId("board").focus());
}

function writeKeySheet() {
  const row = ({ label, shownKeys }) =>
    make(
      "p",
      {},
      make("span", {}, label),
      ...shownKeys.map((key) => make("kbd", {}, spelledKey(key))),
    );
  for (const [name, actions] of Object.entries(GROUPS)) {
    byId("keys").append(
      make("section", {}, make("h3", {}, name), ...Object.values(actions).map(row)),
    );
  }
}

export function wireControls() {
  for (const button of document.querySelectorAll("[data-do]")) wireButton(button);
  wireSlider(byId("speed"), (value) => setSpeed(Number(value)));
  wireSlider(byId("scrub"), (to) => command("go", { to }));
  byId("study").addEventListener("change", ({ target }) => {
    if (!target.value || !target.reportValidity()) return;
    perform(() => command("study", { number: target.valueAsNumber - 1 }));
  });
  document.addEventListener("keydown", onKey);
  byId("board").addEventListener("keyup", ({ key }) => {
    if (key === "Tab") view.usesKeys = true; // The mark in the middle shows that it has the focus.
    changed();
  });
  writeKeySheet();
}
