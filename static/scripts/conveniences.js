// Small comforts: copying, sorting, dropping a file, and sections that load as they open.
"use strict";

/** A spreadsheet would run a pasted name such as =1+1. */
const asText = (cell) => (/^"?[=+@-]/.test(cell) && isNaN(cell.replace(/%$/, "")) ? `'${cell}` : cell);

function textToCopy(source) {
  const table = source.matches("table") ? source : source.querySelector("table");
  if (!table) return source.href ?? source.textContent;
  const textOf = (cell) => asText((cell.dataset.plain ?? cell.textContent).replace(/\s+/g, " ").trim());
  const lineOf = (row) => [...row.cells].filter((cell) => !cell.matches(".acts")).map(textOf).join("\t");
  return [...table.rows].map(lineOf).join("\n");
}

async function copy(button) {
  const text = textToCopy(byId(button.dataset.copy));
  // The clipboard API is missing over plain HTTP, where a department's server often is.
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    const fill = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
    document.addEventListener("copy", fill, { once: true });
    document.execCommand("copy");
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = byId("announcement").textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
}

/** By each cell's data-sort, or else its text. Empty cells go last either way. */
function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const collator = new Intl.Collator(undefined, { numeric: true });
  const keyed = (row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, number: parseFloat(cell?.dataset.sort), text: cell?.textContent.trim() ?? "" };
  };
  const order = (a, b) =>
    !a.text - !b.text || isNaN(a.number) - isNaN(b.number) || sign * (a.number - b.number || collator.compare(a.text, b.text));
  const body = heading.closest("table").tBodies[0];
  body.append(...[...body.rows].map(keyed).sort(order).map(({ row }) => row));
  if (heading.dataset.order) keepOrder(`sort:${sign > 0 ? "+" : "-"}${heading.dataset.order}`);
}

/** The next request repeats it, so that the order survives opening a group, and reaches the files. */
function keepOrder(value) {
  byId("result").querySelector("input[name=show][value^='sort:']")?.remove();
  const kept = Object.assign(document.createElement("input"), { type: "hidden", name: "show", value });
  kept.setAttribute("form", "calculator");
  byId("result").append(kept);
}

function offerSorting() {
  for (const heading of document.querySelectorAll("table.sortable thead th:not(.acts, .to, .margin, :empty, :has(button))")) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "sorts" });
    const label = heading.querySelector(".spanning") ?? heading;
    button.append(...label.childNodes);
    label.append(button);
  }
}

function reveal(target) {
  target.closest("details")?.setAttribute("open", "");
  if (target.closest(".table, .lists")) byId(target.closest(".table") ? "source-table" : "source-lists").checked = true;
  target.scrollIntoView({ block: "center" });
  (target.querySelector("summary") ?? target).focus({ preventScroll: true });
}

/** A closed section is no longer worked out at each keystroke. */
function onToggle({ target }) {
  if (target.open && target.parentElement.matches(".choices") && target.contains(document.activeElement)) {
    return target.scrollIntoView({ block: "nearest" });
  }
  if (!target.closest("#result")) return;
  const button = target.querySelector(".on-open");
  if (target.open && button) return theForm().requestSubmit(button);
  for (const shown of byId("result").querySelectorAll("input[name=show]")) {
    if (shown.value === target.id) shown.disabled = !target.open;
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

document.addEventListener("click", (event) => {
  const { target } = event;
  closeMenus(target.closest(".menu"));
  if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
  if (target.closest(".sorts")) {
    event.preventDefault();
    sortBy(target.closest("th"));
  }
  const linked = byId(target.closest("a[href^='#']")?.hash.slice(1));
  if (linked) {
    event.preventDefault();
    reveal(linked);
  }
});
document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Escape") closeMenus();
  if (key === "Enter" && (ctrlKey || metaKey)) theForm().requestSubmit();
});
document.addEventListener("toggle", onToggle, true);
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    theForm().classList.toggle("receiving", kind === "dragover");
    if (kind === "drop") useFile(event.dataTransfer.files[0]);
  });
}
new MutationObserver(offerSorting).observe(byId("result").parentElement, { childList: true });
offerSorting();
