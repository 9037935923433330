// The population graph, over the last generations that were shown.

import { byId } from "./dom.js";
import { brief } from "./numbers.js";
import { world } from "./state.js";
import { colours } from "./theme.js";

const canvas = byId("graph");
const context = canvas.getContext("2d");
const HUGE = 1e200; // What the server sends for any larger count.
const LEAST_WIDTH_FOR_LABELS = 160;

export function paintGraph() {
  const points = world.graph;
  if (!points.length) return; // The server was busy with an edit.
  const { clientWidth: width, clientHeight: height } = canvas;
  const size = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);

  const counts = points.map(([, population]) => population);
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  const level = most ? 0.5 : 1; // Of a population that has not changed.
  const yOf = (count) =>
    3 + (height - 8) * (least < most ? (most - count) / (most - least) : level);
  let right = width;
  if (width >= LEAST_WIDTH_FOR_LABELS && most < HUGE) {
    context.font = "10px system-ui, sans-serif";
    context.fillStyle = colours.faint;
    right -= Math.max(context.measureText(brief(most)).width, 20) + 6;
    if (least < most) context.fillText(brief(least), right + 6, height - 2);
    context.fillText(brief(most), right + 6, yOf(most) + (least < most ? 7 : 3));
  }

  const span = points.at(-1)[0];
  context.beginPath();
  context.moveTo(0, yOf(counts[0]));
  for (const [at, count] of points) context.lineTo(span ? (at / span) * right : right, yOf(count));
  context.strokeStyle = context.fillStyle = colours.accent;
  context.lineWidth = 1.5;
  context.lineJoin = "round";
  context.stroke();
  context.lineTo(right, height);
  context.lineTo(0, height);
  context.globalAlpha = 0.12;
  context.fill();
  context.globalAlpha = 1;
}
