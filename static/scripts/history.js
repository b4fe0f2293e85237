// Keeps the form in this tab's history, for Back and reload. An entry is settled once the user has
// asked for its result: the next edit then starts a new one, and further edits overwrite that.
"use strict";

const LARGEST_ENTRY = 6 * 2 ** 20;
const MOST_SET_ASIDE = 5;
/** Browsers limit the size of an entry, so larger data last only as long as the page. */
const setAside = new Map();
let saving = null;

/** A file is kept as bytes: after a reload, Chromium cannot read an entry that holds a File. */
function storable(contents) {
  const size = contents.entries.reduce((sum, [, value]) => sum + value.length, contents.held.file?.bytes.byteLength ?? 0);
  if (size <= LARGEST_ENTRY) return { contents };
  const key = Math.random();
  setAside.set(key, contents);
  if (setAside.size > MOST_SET_ASIDE) setAside.delete(setAside.keys().next().value);
  const entries = contents.entries.filter(([, value]) => value.length < LARGEST_ENTRY / 100);
  return { key, contents: { entries, held: { file: null, isUnread: false } } };
}

function saveEntry({ isNew = false, isSettled = false, address = ownAddress() } = {}) {
  cancelSaving();
  if (!isNew) setAside.delete(history.state?.key);
  const entries = [...new FormData(theForm())].filter(([name]) => name !== "file");
  const isAnswered = !isOutOfDate() && !byId("result").querySelector(".waiting");
  const state = { calculator: ownAddress(), isSettled, isAnswered, ...storable({ entries, held: { ...held } }) };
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
  if (!state?.contents) return false;
  cancelSaving();
  markOutOfDate();
  const contents = setAside.get(state.key) ?? state.contents;
  const fields = new FormData();
  for (const [name, value] of contents.entries) fields.append(name, value);
  attachFile(fields, contents.held);
  if (!state.isAnswered) fields.set("action", "refill");
  fields.set("whole_form", "on");
  const reply = await send(state.calculator, fields);
  if (reply?.problem) showProblem(reply.problem);
  if (!reply?.page) return false;
  Object.assign(held, contents.held);
  replacePage(reply.page, fields);
  return !state.isAnswered;
}
