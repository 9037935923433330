// Start the page, and keep the camera with the pattern and across a reload.

import { everything, fit } from "./actions.js";
import { camera } from "./camera.js";
import { wireControls } from "./controls.js";
import { prepareDialogs } from "./dialogs.js";
import { byId } from "./dom.js";
import { feed, refreshIfMoved } from "./feed.js";
import { paintGraph } from "./graph.js";
import { dismiss } from "./notices.js";
import { clamp } from "./numbers.js";
import { paint } from "./painter.js";
import { showState } from "./panel.js";
import { listenToPointers } from "./pointer.js";
import { changed, onChange, view, world } from "./state.js";
import { ofTab } from "./storage.js";
import { updateGhost } from "./tools.js";
import { listenToTransfers } from "./transfer.js";

// A pattern that has just been opened is shown with room to grow, unless its cells would be small.
const ROOMY_ZOOM = 3;

function remember() {
  camera.land();
  const { tool, follows, showsLines, opening } = view;
  const place = { x: String(camera.x), y: String(camera.y), zoom: camera.zoom };
  ofTab.set(location.pathname, JSON.stringify({ place, tool, follows, showsLines, opening }));
}

function recall() {
  const { place, ...choices } = JSON.parse(ofTab.get(location.pathname) ?? "{}");
  Object.assign(view, choices);
  if (place) Object.assign(camera, { x: BigInt(place.x), y: BigInt(place.y), zoom: place.zoom });
}

function meetPattern(opening) {
  const box = everything();
  fit();
  if (box && box === world.bbox && camera.goalZoom > ROOMY_ZOOM) {
    camera.centre(box, clamp(Math.floor(camera.goalZoom) - 1, ROOMY_ZOOM, ROOMY_ZOOM + 1));
  }
  camera.land();
  dismiss("result");
  Object.assign(view, { opening, tool: world.bbox ? "move" : "draw" });
}

let followed = null;

function onFrame() {
  const opening = `${world.opening} ${world.grid}`; // A new grid moves the cells to its middle.
  if (view.opening !== opening) meetPattern(opening);
  // Only when the pattern has moved on, so that the user can still zoom in on one that is paused.
  const target = view.follows && world.bbox ? world.generation : null;
  if (target !== null && target !== followed) camera.follow(world.bbox);
  followed = target;
  updateGhost(false).catch(() => {}); // The feed itself reports a server that has gone.
}

onChange((time) => {
  camera.animate(time);
  refreshIfMoved();
  paint();
  showState();
  if (world.isKnown) paintGraph();
});

recall();
addEventListener("pagehide", remember);
wireControls();
prepareDialogs();
listenToPointers();
listenToTransfers();
byId("board").focus();
changed();
feed(onFrame);
