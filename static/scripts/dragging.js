// Dragging across the plot chooses a range of x, which becomes the condition of "Use rows where…".
"use strict";

const SHORTEST_DRAG_PX = 12;
const AXIS_MARGIN = 0.045; // No point lies this near an end of the axis, so a limit there is none.
const DAY_MS = 86_400_000;
let drag = null;

/** Returns x at a share of the way along the axis, with no more digits than a pointer can choose. */
function limitAt({ low, high, is_log: isLog, origin, step, is_time_of_day: isTime }, share) {
  const value = low + share * (high - low);
  if (origin !== null) {
    const [day, time] = new Date(origin + value * step).toISOString().slice(0, 19).split("T");
    return isTime ? time : (high - low) * step > 30 * DAY_MS ? day : `${day} ${time}`;
  }
  if (isLog) return Number((10 ** value).toPrecision(high - low > 1 ? 2 : 4));
  const unit = 10 ** Math.floor(Math.log10((high - low) / 50));
  return Number((Math.round(value / unit) * unit).toPrecision(15));
}

/** Returns the condition with this range in place of any earlier one, and its other parts kept. */
function withRange(condition, axis, from, to) {
  const [low, high] = [from > Math.max(AXIS_MARGIN, axis.cut), to < 1 - AXIS_MARGIN];
  const name = axis.name;
  const range = low && high ? `${limitAt(axis, from)} <= ${name} <= ${limitAt(axis, to)}`
    : low ? `${name} >= ${limitAt(axis, from)}` : high ? `${name} <= ${limitAt(axis, to)}` : "";
  const isRange = (part) => part.split(/[<>]=?/).slice(0, 3).some((side, _, sides) => sides.length > 1 && side.trim() === name);
  const isPlain = !/\sor\s|[|(]/i.test(condition.replaceAll(name, "").replace(/^\(.*\)( and |$)/, ""));
  const parts = isPlain ? condition.split(/\s+and\s+(?![^(]*\))/i).filter((part) => /^\(/.test(part) || !isRange(part)) : [`(${condition})`];
  return [...parts, range].filter((part) => part.trim()).join(" and ");
}

function showBand({ image, axis, start }, end) {
  const band = byId("dragged") ?? byId("result").appendChild(Object.assign(document.createElement("div"), { id: "dragged" }));
  const [box, frame] = [image, byId("result")].map((element) => element.getBoundingClientRect());
  const [left, right] = [start, end].sort((a, b) => a - b).map((x) => Math.max(box.left + axis.left * box.width, Math.min(box.left + axis.right * box.width, x)));
  Object.assign(band.style, { left: `${left - frame.left}px`, width: `${right - left}px`, top: `${box.top - frame.top}px`, height: `${box.height}px` });
}

function chooseRange({ image, axis, start }, end) {
  const box = image.getBoundingClientRect();
  const share = (x) => ((x - box.left) / box.width - axis.left) / (axis.right - axis.left);
  const where = withRange(byId("where")?.value ?? "", axis, share(Math.min(start, end)), share(Math.max(start, end)));
  const button = Object.assign(document.createElement("button"), { name: "set", value: new URLSearchParams({ where }), hidden: true });
  theForm().requestSubmit(theForm().appendChild(button));
  button.remove();
}

document.addEventListener("pointerdown", ({ target, button, clientX }) => {
  drag = target.dataset?.xAxis && button === 0 ? { image: target, axis: JSON.parse(target.dataset.xAxis), start: clientX } : null;
});
document.addEventListener("pointermove", ({ clientX }) => {
  if (drag && (byId("dragged") || Math.abs(clientX - drag.start) >= SHORTEST_DRAG_PX)) showBand(drag, clientX);
});
for (const type of ["pointerup", "pointercancel", "keydown"]) {
  document.addEventListener(type, ({ clientX }) => {
    if (type === "pointerup" && drag?.image.isConnected && Math.abs(clientX - drag.start) >= SHORTEST_DRAG_PX) chooseRange(drag, clientX);
    byId("dragged")?.remove();
    drag = null;
  });
}
