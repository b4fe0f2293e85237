// Moves the parts of a reply into the live page, and marks a result that the form has left behind.
"use strict";

const isCalculated = (page = document) => page.getElementById("result").hasAttribute("data-calculated");
const isOutOfDate = () => byId("result").classList.contains("out-of-date");
const replyPart = (page, name) => JSON.parse(page.getElementById("reply").dataset[name]);

/** No copy or download may disagree with the form. `reason` is shown above the result. */
function markOutOfDate(reason = "") {
  const result = byId("result");
  result.classList.add("out-of-date");
  result.inert = isCalculated();
  for (const button of result.querySelectorAll("button")) button.disabled = true;
  byId("staleness").firstChild.textContent = `${isCalculated() ? "Out of date. " : ""}${reason}`.trim();
}

function showProblem(message) {
  markOutOfDate(message);
  byId("staleness").scrollIntoView({ block: "nearest" });
}

function setValues(name, values) {
  for (const control of theForm().querySelectorAll(`[name="${CSS.escape(name)}"]:not(button, [type=hidden], [type=file])`)) {
    if (control.matches("[type=checkbox], [type=radio]")) {
      control.checked = values.flatMap((value) => value.split(",")).includes(control.value);
    } else if (control.options) {
      control.selectedIndex = Math.max(0, [...control.options].findIndex(({ value }) => value && values.includes(value)));
    } else control.value = values[0] ?? "";
    if (values[0] && name !== "plate_map") control.closest(".step")?.setAttribute("open", "");
  }
}

function showErrors(errors) {
  for (const slot of theForm().querySelectorAll(".error")) {
    const id = slot.id.replace(/-error$/, "");
    slot.textContent = errors[id] ?? "";
    if (byId(id)?.matches("input, select, textarea")) byId(id).ariaInvalid = errors[id] ? "true" : null;
    if (errors[id]) slot.closest("details")?.setAttribute("open", "");
  }
}

/** A box that is being typed in is never moved or replaced, which would lose its caret and its undo. */
function reconcile(live, fresh) {
  const wanted = new Map([...fresh.children].map((field) => [field.dataset.control, field]));
  const kept = new Map();
  for (const field of [...live.children]) {
    const twin = wanted.get(field.dataset.control);
    const box = field.querySelector("textarea, [type=text]");
    if (box && (twin || box === document.activeElement)) kept.set(field.dataset.control, field);
    else field.remove();
    if (box && twin) {
      for (const part of field.querySelectorAll("label, .hint, datalist")) part.remove();
      field.prepend(...twin.querySelectorAll("label, .hint, datalist"));
    }
  }
  let previous = null;
  for (const [key, field] of wanted) {
    if (!kept.has(key)) previous ? previous.after(field) : live.prepend(field);
    previous = kept.get(key) ?? field;
  }
}

function replaceRegion(fresh) {
  const live = byId(fresh.id);
  if (!live) return; // This calculator takes no unknowns.
  const open = [...live.querySelectorAll("details[open][id]")].map((fold) => fold.id);
  const scrolled = live.querySelector(".grid")?.scrollLeft;
  live.replaceWith(fresh);
  for (const id of open) byId(id)?.setAttribute("open", "");
  if (scrolled && !document.activeElement.closest(".paging")) fresh.querySelector(".grid")?.scrollTo(scrolled, 0);
}

/** While `isHalfTyped`, the old result stays, and so do the controls that only a result calls for. */
function update(page, isHalfTyped) {
  const focused = document.activeElement;
  const containers = isHalfTyped ? "#leading, #lists" : "[data-controls]";
  for (const fresh of page.querySelectorAll(containers)) reconcile(byId(fresh.id), fresh);
  for (const fresh of page.querySelectorAll("[data-region]")) {
    if (!(isHalfTyped && fresh.id === "result")) replaceRegion(fresh);
  }
  theForm().classList.toggle("half-typed", isHalfTyped);
  showErrors(isHalfTyped ? {} : replyPart(page, "errors"));
  finishUpdate(page, isHalfTyped);
  if (!focused.isConnected) twinOf(focused)?.focus({ preventScroll: true });
}

/** For another calculator, or an earlier state. The data are not sent back, so `sent` refills them. */
function replacePage(page, sent) {
  byId("menus").replaceWith(page.getElementById("menus"));
  document.querySelector(".heading").replaceWith(page.querySelector(".heading"));
  for (const id of ["calculator", "result"]) byId(id).replaceWith(page.getElementById(id));
  for (const box of theForm().querySelectorAll("#lists textarea, #table")) box.value = sent.get(box.name) ?? "";
  finishUpdate(page, false);
}

function finishUpdate(page, isHalfTyped) {
  for (const [name, values] of Object.entries(replyPart(page, "changes"))) setValues(name, values);
  if (byId("source-table").checked) holdFile("fromFile" in byId("reading").dataset ? held.file : null, false);
  else holdFile(held.file, held.isUnread);
  if (byId("columns")) held.isTooLong = "tooLong" in byId("reading").dataset;
  else byId("table-text").open = true;
  if (isHalfTyped) return;
  byId("staleness").firstChild.textContent = "";
  document.title = page.title;
}

/** Once the text has given a result or a plate, the grid shows the data. */
function foldTableText() {
  if (!(isCalculated() || byId("plate")) || !byId("columns")) return;
  if (document.activeElement === byId("table")) byId("table-text").firstElementChild.focus();
  byId("table-text").open = false;
}

function twinOf(gone) {
  const isTwin = (button) => button.name === gone.name && button.textContent === gone.textContent;
  const fold = byId(gone.closest("details")?.id)?.firstElementChild;
  return byId(gone.id) ?? [...document.querySelectorAll("main button[name]")].find(isTwin) ?? fold ?? byId("result");
}
