// Lets the result follow the typing, and makes each button act in place.
"use strict";

const SHORTEST_PAUSE_MS = 50;
const PAUSE_IN_A_MENU_MS = 800;
const SLOWEST_FOLLOWED_MS = 1500;
const LARGEST_FOLLOWED = 2 ** 21;
const EXPLAIN_AFTER_MS = 1500;
const PRESS_CALCULATE = "Press Calculate.";

/** The slower the last answer, the longer the pause that earns the next. */
const pace = { milliseconds: 0, size: 0, timer: null, startedAt: null, keyAt: -Infinity, wasPasted: false, wasTablePasted: false };

const dataBoxes = () => [...theForm().querySelectorAll(byId("source-table").checked ? "#table" : "#lists textarea")];
const dataSize = () => dataBoxes().reduce((sum, box) => sum + box.value.length, 0) || (byId("source-table").checked && held.file?.bytes.byteLength) || 0;

function stopFollowing() {
  clearTimeout(pace.timer);
  if (pace.startedAt) pace.milliseconds = Math.max(pace.milliseconds, performance.now() - pace.startedAt);
  pace.startedAt = null;
  cancelRequest();
}

async function timedSend(fields) {
  Object.assign(pace, { startedAt: performance.now(), size: dataSize() });
  const reply = await send(ownAddress(), fields);
  if (!reply) return reply;
  // A quick refusal says nothing of how long the fit will take.
  if (reply.page && isCalculated(reply.page)) pace.milliseconds = performance.now() - pace.startedAt;
  pace.startedAt = null;
  return reply;
}

function followSoon() {
  stopFollowing();
  const size = dataSize();
  if (size < pace.size / 4) pace.milliseconds = 0;
  if (size > LARGEST_FOLLOWED || pace.milliseconds > SLOWEST_FOLLOWED_MS) return markOutOfDate(PRESS_CALCULATE);
  markOutOfDate();
  if (size || byId("formula")?.value) {
    pace.timer = setTimeout(follow, Math.max(SHORTEST_PAUSE_MS, 3 * (pace.milliseconds - 100)));
  }
}

async function follow() {
  const reply = await timedSend(formFields());
  if (reply?.problem) markOutOfDate(reply.problem);
  if (!reply?.page) return;
  const problem = reply.page.querySelector(".error-summary li")?.textContent;
  // A paste is not half typed, so a question about it is put at once.
  const isHalfTyped = Boolean(problem) && !(pace.wasPasted && reply.page.querySelector(".error-summary button"));
  update(reply.page, isHalfTyped);
  if (pace.wasTablePasted) foldTableText();
  saveDraft();
  const isReady = isCalculated() || dataBoxes().every((box) => box.value);
  pace.timer = setTimeout(() => (isHalfTyped ? isReady && markOutOfDate(problem) : announce()), EXPLAIN_AFTER_MS);
}

function announce() {
  byId("announcement").textContent = byId("summary")?.textContent ?? "";
}

function bringResultIntoView() {
  byId("result").focus({ preventScroll: true });
  const { top } = byId("result").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("result").scrollIntoView();
}

function showResultIfBelowForm() {
  if (isCalculated() && matchMedia("(width < 58rem)").matches) bringResultIntoView();
}

/** `isStep` gives the change an entry of its own in the history, if the last one was settled. */
async function calculate({ button, isStep = false, isMinor = false } = {}) {
  stopFollowing();
  const fields = formFields(button);
  const reply = await (button?.name ? send(ownAddress(), fields) : timedSend(fields));
  if (reply?.problem) showProblem(reply.problem);
  if (!reply?.page) return;
  if (reply.page.querySelector("[data-from-workbook]")) {
    replacePage(reply.page, fields);
    holdFile(null, false); // The form now holds all that the workbook did.
  } else update(reply.page, false);
  if (!isMinor) foldTableText();
  saveEntry({ isNew: isStep && history.state?.isSettled, isSettled: isCalculated() });
  announce();
  if (button?.value === "add_list") [...byId("lists").querySelectorAll("textarea")].at(-2).focus();
  else if (!isMinor || (button && byId("result").querySelector(".error-summary"))) bringResultIntoView();
}

async function moveTo(address) {
  stopFollowing();
  saveDraftNow();
  const fields = formFields();
  fields.set("whole_form", "on");
  const reply = await send(address, fields);
  if (reply?.problem) showProblem(reply.problem);
  if (!reply?.page) return;
  replacePage(reply.page, fields);
  pace.milliseconds = 0;
  saveEntry({ isNew: true, isSettled: isCalculated() });
  scrollTo(0, 0);
  document.querySelector("h1").focus({ preventScroll: true });
  showResultIfBelowForm();
  announce();
}

async function download(button) {
  const reply = await send(button.getAttribute("formaction") ?? ownAddress(), formFields(button));
  if (reply?.problem) showProblem(reply.problem);
  if (reply?.page) {
    update(reply.page, false);
    bringResultIntoView();
  }
  if (!reply?.file) return;
  const href = URL.createObjectURL(reply.file);
  Object.assign(document.createElement("a"), { href, download: reply.file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function useFile(file) {
  stopFollowing();
  saveDraftNow();
  markOutOfDate();
  const earlier = { ...held };
  let bytes;
  try {
    bytes = await file.arrayBuffer();
  } catch {
    return showProblem("This file could not be opened. Choose it again.");
  }
  byId("source-table").checked = true;
  holdFile({ name: file.name, bytes }, true);
  saveEntry({ isNew: true });
  await calculate();
  if (!("fileRefused" in byId("reading").dataset)) return;
  holdFile(earlier.file, earlier.isUnread);
  saveEntry();
}

function onEdit({ target, inputType, data }) {
  if (target.form !== theForm() || ["file", "first_column"].includes(target.id)) return;
  pace.wasPasted = inputType === "insertFromPaste";
  pace.wasTablePasted = pace.wasPasted && target.id === "table" && data?.length > target.value.length / 2;
  // A file that is too long for the box stays until a table takes its place.
  if (target.id === "table" && !target.value && !held.isTooLong) holdFile(null, false);
  if (target.id === "table") held.isUnread = false;
  if (["sheet", "encoding"].includes(target.id)) held.isUnread = true;
  // A choice in a menu is deliberate, so it is sent however slow the fit.
  if (target.closest("[data-region]") || (isCalculated() && target.matches("select"))) {
    // Arrow keys pass through other roles on the way, and each would displace a column.
    const pause = performance.now() - pace.keyAt < 100 ? PAUSE_IN_A_MENU_MS : 0;
    stopFollowing();
    markOutOfDate();
    pace.timer = setTimeout(() => calculate({ isMinor: true }), pause);
  } else followSoon();
  if (target.name !== "source" || dataSize()) saveDraft(); // An empty tab is nothing to go back to.
}

function onSubmit(event) {
  if (event.target !== theForm()) return;
  event.preventDefault();
  const button = event.submitter;
  const address = button?.getAttribute("formaction");
  if (button?.name === "download") download(button);
  else if (address?.includes("action=move")) moveTo(address);
  else if (button?.id === "find-calculator") openFinder();
  else {
    const opensGroup = /^(show=)?group(:|%3A)/.test(button?.value);
    const isMinor = !opensGroup && Boolean(button?.name || document.activeElement.closest(".paging"));
    calculate({ button, isMinor, isStep: ["set", "toggle_row", "preset"].includes(button?.name) });
  }
}

async function restore() {
  stopFollowing();
  if (await restoreEntry()) followSoon();
}

document.documentElement.classList.add("has-script");
document.addEventListener("input", onEdit);
document.addEventListener("keydown", () => (pace.keyAt = performance.now()));
document.addEventListener("submit", onSubmit);
document.addEventListener("change", ({ target }) => target.id === "file" && target.files[0] && useFile(target.files[0]));
document.addEventListener("click", ({ target }) => {
  if (target.closest("a")) saveDraftNow();
  if (target.id !== "cancel") return;
  stopFollowing();
  if (isOutOfDate()) markOutOfDate(PRESS_CALCULATE);
  byId("calculate").focus();
});
addEventListener("beforeunload", saveDraftNow);
addEventListener("popstate", restore);

// Saving the entry takes #result out of the address before the browser has gone there.
if (location.hash === "#result" && !history.state) showResultIfBelowForm();

// A link's address holds its own data. A form that was posted here leaves none for a reload.
const isLink = Boolean(location.search) && !location.search.includes("action=");
if (history.state?.contents && !isLink) restore();
else saveEntry({ isSettled: isCalculated(), address: isLink ? location.href : ownAddress() });
