// Keeps the form in this tab's history, for Back and reload. An entry is settled once the user has
// asked for its result: the next edit then starts a new one, and further edits overwrite that.
"use strict";

const LONGEST_PLAIN_TEXT = 100_000;
let saving = null;

/** Browsers limit the size of an entry, but do not count its blobs. */
const packed = ([name, value]) => [name, value.length > LONGEST_PLAIN_TEXT ? new Blob([value]) : value];
const unpacked = async ([name, value]) => [name, value instanceof Blob ? await value.text() : value];

function saveEntry({ isNew = false, isSettled = false, address = ownAddress() } = {}) {
  cancelSaving();
  const entries = [...new FormData(theForm())].filter(([name]) => name !== "file").map(packed);
  const isAnswered = !isOutOfDate() && !byId("result").querySelector(".waiting");
  const state = { calculator: ownAddress(), entries, held: { ...held }, isSettled, isAnswered };
  history[isNew ? "pushState" : "replaceState"](state, "", address);
}

function cancelSaving() {
  clearTimeout(saving);
  saving = null;
}

function saveDraft() {
  if (history.state?.isSettled) return saveEntry({ isNew: true });
  cancelSaving();
  saving = setTimeout(saveEntry, 300);
}

function saveDraftNow() {
  if (saving) saveEntry();
}

/** Gives whether the entry still needs its result. */
async function restoreEntry() {
  const { state } = history;
  if (!state?.entries) return false;
  cancelSaving();
  markOutOfDate();
  const fields = new FormData();
  for (const [name, value] of await Promise.all(state.entries.map(unpacked))) fields.append(name, value);
  const { file, isUnread } = state.held;
  if (file && (isUnread || !fields.get("table"))) fields.set("file", file);
  if (!state.isAnswered) fields.set("action", "refill");
  fields.set("whole_form", "on");
  const reply = await send(state.calculator, fields);
  if (reply?.problem) showProblem(reply.problem);
  if (!reply?.page) return false;
  Object.assign(held, state.held);
  replacePage(reply.page, fields);
  return !state.isAnswered;
}
