// Small comforts: copying, dropping a file, and controls that act at once.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const calculate = (button) => byId("calculator").requestSubmit(button);

  async function copy(button) {
    const source = byId(button.dataset.copy);
    const text = source.href ?? source.textContent;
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

  function reveal(target) {
    target.closest("details")?.setAttribute("open", "");
    if (target.closest(".table, .lists")) byId(target.closest(".table") ? "source-table" : "source-lists").checked = true;
    target.scrollIntoView({ block: "center" });
    (target.querySelector("summary") ?? target).focus({ preventScroll: true });
  }

  function useChosenFile() {
    byId("source-table").checked = true;
    byId("columns").replaceChildren();
    byId("n").value = "";
    calculate();
  }

  const closeMenus = (except) =>
    document.querySelectorAll(".menu[open]").forEach((menu) => (menu.open = menu === except));

  document.addEventListener("click", (event) => {
    const { target } = event;
    closeMenus(target.closest(".menu"));
    if (target.dataset.copy) copy(target);
    const linked = byId(target.closest("main a[href^='#']")?.hash.slice(1));
    if (linked) {
      event.preventDefault();
      reveal(linked);
    }
  });
  document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Escape") closeMenus();
    if (key === "Enter" && (ctrlKey || metaKey)) calculate();
  });
  document.addEventListener(
    "toggle",
    ({ target }) => {
      const button = target.open && target.querySelector(".on-open");
      if (button) calculate(button);
    },
    true,
  );
  document.addEventListener("change", ({ target }) => {
    if (target.id === "file" && target.files.length) useChosenFile();
    if (target.matches("#columns select")) calculate();
  });
  // An edited table is no longer the file's.
  document.addEventListener("input", ({ target }) => {
    if (target.id === "table") byId("file").value = "";
  });

  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("calculator").classList.toggle("receiving", kind === "dragover");
      if (kind !== "drop") return;
      byId("file").files = event.dataTransfer.files;
      useChosenFile();
    });
  }
})();
