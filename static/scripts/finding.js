// Lets the search for a calculator, and the front page's suggestions, follow the typing.
"use strict";

const LARGEST_PREVIEWED = 2 ** 20;
let finding = { timer: null, stop: null };

const searchAddress = (q) => `calculators?${new URLSearchParams({ q })}`;

/** Asks for the page at `address`, and takes from it the element with this id. */
async function fetchPart(id, address, options) {
  finding.stop?.abort();
  const { signal } = (finding.stop = new AbortController());
  try {
    const text = await (await fetch(address, { ...options, signal })).text();
    return new DOMParser().parseFromString(text, "text/html").getElementById(id);
  } catch {
    return null;
  }
}

function refreshSoon(id, address, options) {
  clearTimeout(finding.timer);
  finding.timer = setTimeout(async () => {
    const fresh = await fetchPart(id, address, options);
    if (fresh) document.getElementById(id).replaceWith(fresh);
  }, 100);
}

function preview(box) {
  if (box.value.length > LARGEST_PREVIEWED) return;
  const body = new URLSearchParams({ table: box.value, is_typing: "on" });
  refreshSoon("suggested", "./", { method: "POST", body });
}

async function openFinder() {
  const dialog = document.getElementById("finder-dialog");
  const finder = dialog.querySelector("#finder") ?? (await fetchPart("finder", "calculators"));
  if (!finder) return;
  dialog.append(finder);
  dialog.showModal();
  dialog.querySelector("#q").select();
}

/** Data come along to the calculator that is chosen. */
function onCardClick(event) {
  const link = event.target.closest("#finder .cards a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const address = link.search ? link.getAttribute("href") : `${link.getAttribute("href")}?action=move`;
  const pasted = document.getElementById("paste");
  if (link.closest("dialog")) {
    event.preventDefault();
    link.closest("dialog").close();
    moveTo(address);
  } else if (pasted?.table.value.trim()) {
    event.preventDefault();
    pasted.action = `${address}#result`;
    pasted.submit();
    pasted.action = "./";
  }
}

/** Leaving the page to search would leave the data behind. */
async function goToFirstHit(event) {
  if (event.target.id !== "search" || !document.querySelector("#finder-dialog, #paste")) return;
  event.preventDefault();
  clearTimeout(finding.timer);
  const found = await fetchPart("found", searchAddress(event.target.q.value));
  if (!found) return;
  document.getElementById("found").replaceWith(found);
  found.querySelector(".cards a")?.focus();
}

document.addEventListener("input", ({ target }) => {
  if (target.id === "q" && target.form.method === "get") refreshSoon("found", searchAddress(target.value));
  if (target.form?.id === "paste") preview(target);
});
document.addEventListener("submit", goToFirstHit);
document.addEventListener("click", onCardClick);
addEventListener("pageshow", ({ persisted }) => {
  const box = document.getElementById("paste")?.table;
  if (box?.value && !persisted) preview(box);
});
