// Pointing at a plotted point shows its row, with a button to exclude or restore it.
"use strict";

const REST_MS = 250;
const pointsByImage = new WeakMap();
let pinned = null;
let resting = null;

/** Each point is [left, top, exclusion, text, isExcluded], with its place as fractions of the image. */
function nearestPoint(image, { clientX, clientY, pointerType }) {
  if (!pointsByImage.has(image)) pointsByImage.set(image, JSON.parse(image.dataset.points));
  const box = image.getBoundingClientRect();
  let [nearest, least] = [null, pointerType === "touch" ? 24 : 12];
  for (const point of pointsByImage.get(image)) {
    const distance = Math.hypot(box.left + point[0] * box.width - clientX, box.top + point[1] * box.height - clientY);
    if (distance < least) [nearest, least] = [point, distance];
  }
  return nearest;
}

function hidePoint() {
  byId("pointed")?.remove();
  pinned = null;
}

function showPoint(image, [left, top, exclusion, text, isExcluded]) {
  const mark = byId("point-mark").content.firstElementChild.cloneNode(true);
  const label = mark.firstElementChild;
  label.querySelector("span").textContent = text;
  Object.assign(label.querySelector("button"), { value: exclusion, textContent: isExcluded ? "Restore" : "Exclude" });
  hidePoint();
  byId("result").append(mark);
  const [box, frame] = [image, byId("result")].map((element) => element.getBoundingClientRect());
  const x = box.left - frame.left + left * box.width;
  Object.assign(mark.style, { left: `${x}px`, top: `${box.top - frame.top + top * box.height}px` });
  const overhang = label.offsetWidth / 2;
  label.style.marginLeft = `${Math.max(overhang, Math.min(x, frame.width - overhang)) - x}px`;
}

/** A label that is showing waits for the pointer to rest, since it may be on its way to the button. */
function onPointer(event) {
  const { target, type } = event;
  clearTimeout(resting);
  if (target.closest?.("#pointed") || (type === "pointermove" && pinned?.isConnected)) return;
  const point = target.dataset?.points && nearestPoint(target, event);
  const follow = () => (point && target.isConnected ? showPoint(target, point) : hidePoint());
  if (type === "pointermove" && byId("pointed")) resting = setTimeout(follow, REST_MS);
  else follow();
  if (type === "click") pinned = byId("pointed");
}

document.addEventListener("pointermove", onPointer);
document.addEventListener("click", onPointer);
document.addEventListener("keydown", ({ key }) => key === "Escape" && hidePoint());
