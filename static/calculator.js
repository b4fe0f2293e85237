// Calculates in place. The server renders every page; this only moves its parts into the live one.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const form = () => byId("calculator");
  const MOST_CHARACTERS_REMEMBERED = 8_000_000;
  let request = null;
  let isUnsent = false;

  document.documentElement.classList.add("has-script");

  function showProgress(words, share) {
    const [bar, text] = byId("progress").children;
    text.textContent = words;
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }

  function showProblem(message) {
    const box = Object.assign(document.createElement("div"), { className: "error-summary", role: "alert" });
    box.append(Object.assign(document.createElement("p"), { textContent: message }));
    byId("result").replaceChildren(box);
    byId("result").focus();
  }

  /** Posts the fields and passes the page that comes back to `use`. */
  function send(fields, isInPlace, use) {
    request?.abort();
    const limit = form().dataset.mostMegabytes;
    const size = [...fields.values()].reduce((sum, value) => sum + (value.size ?? value.length), 0);
    if (size > limit * 2 ** 20) return showProblem(`These data are over the limit of ${limit} MB.`);

    const current = (request = new XMLHttpRequest());
    const delay = setTimeout(() => (byId("progress").hidden = false), 250);
    showProgress("Calculating…");
    byId("result").ariaBusy = "true";
    current.upload.onprogress = ({ loaded, total }) =>
      loaded < total ? showProgress("Uploading…", loaded / total) : showProgress("Calculating…");
    current.onloadend = () => {
      clearTimeout(delay);
      byId("progress").hidden = true;
      byId("result").ariaBusy = null;
    };
    current.onerror = () => showProblem("The server could not be reached, or the file has changed since you chose it.");
    current.onload = () => {
      const page = current.response;
      if (page?.getElementById("calculator")) use(page);
      else showProblem(page?.getElementById("refusal")?.textContent ?? `The server answered ${current.status}.`);
    };
    current.open("POST", form().getAttribute("action"));
    current.responseType = "document";
    if (isInPlace) current.setRequestHeader("X-Leastwise-In-Place", "on");
    if (byId("result").clientWidth < 480) current.setRequestHeader("X-Leastwise-Narrow", "on");
    current.send(fields);
  }

  const controlIds = (page) =>
    [...page.querySelectorAll("#calculator .field :is(input, textarea, select):not(#columns *)")].map((c) => c.id).join();

  /** Leaves the controls alone, so that nothing typed meanwhile is lost. */
  function update(page) {
    const open = [...document.querySelectorAll("#result details[open]")].map((fold) => fold.id);
    for (const fresh of page.querySelectorAll("#calculator [id]:is(input, textarea, select):not(#columns *)")) {
      const live = byId(fresh.id);
      live.ariaInvalid = fresh.getAttribute("aria-invalid");
      if (live.ariaInvalid) live.closest("details")?.setAttribute("open", "");
      if ("changed" in fresh.dataset) live.value = fresh.value;
      if (fresh.type === "radio") live.checked = fresh.checked;
    }
    for (const region of page.querySelectorAll("[data-region]:not([data-region] *)")) byId(region.id).replaceWith(region);
    for (const id of open) byId(id)?.setAttribute("open", "");
    document.title = page.title;
  }

  /** Has the server rebuild the whole form, which may need other controls than the live one has. */
  function rebuild(fields, then) {
    send(fields, false, (page) => {
      byId("content").replaceWith(page.getElementById("content"));
      const chosen = new DataTransfer();
      if (fields.get("file")?.name) chosen.items.add(fields.get("file"));
      byId("file").files = chosen.files;
      byId("file-again")?.remove();
      document.title = page.title;
      then?.();
    });
  }

  /** Keeps the form in this tab's history, for Back and reload, under an address with no stale data. */
  function remember(method, hasResult, address = form().getAttribute("action").split("#")[0]) {
    const entries = [...new FormData(form())].filter(([, value]) => value.name !== "");
    const length = entries.reduce((sum, [, value]) => sum + (value.length ?? 0), 0);
    history[method](length < MOST_CHARACTERS_REMEMBERED ? { entries, hasResult } : null, "", address);
  }

  function restore() {
    if (!history.state?.entries) return;
    const fields = new FormData();
    for (const [name, value] of history.state.entries) fields.append(name, value);
    if (!history.state.hasResult) fields.set("action", "refill");
    rebuild(fields);
  }

  const hasResult = () => Boolean(byId("equation"));

  function keepDraft() {
    if (isUnsent) remember("replaceState", hasResult());
    isUnsent = false;
  }

  function calculate(button) {
    const fields = new FormData(form(), button);
    const focused = document.activeElement;
    const hadResult = hasResult();
    const isMinor = Boolean(button?.name) || Boolean(focused.closest("#columns"));
    const finish = () => {
      // A first result takes the empty form's place in history; later ones can be gone back from.
      remember(hadResult && hasResult() && button?.name !== "show" ? "pushState" : "replaceState", true);
      byId("announcement").textContent = byId("equation")?.textContent ?? "";
      if (!isMinor || !hasResult()) {
        byId("result").focus({ preventScroll: true });
        const { top } = byId("result").getBoundingClientRect();
        if (top < 0 || top > innerHeight / 2) byId("result").scrollIntoView();
      } else if (!focused.isConnected) {
        const twin = [...document.querySelectorAll("button")].find((b) => b.name && b.textContent === focused.textContent && (b.value === focused.value || b.name === "turn_to"));
        const fold = byId(focused.closest("details")?.id)?.firstElementChild;
        (byId(focused.id) ?? twin ?? fold ?? byId("result")).focus({ preventScroll: true });
      }
    };
    isUnsent = false;
    send(fields, true, (page) => {
      if (controlIds(page) !== controlIds(document)) return rebuild(fields, finish);
      update(page);
      finish();
    });
  }

  document.addEventListener("submit", (event) => {
    const button = event.submitter;
    if (button?.name === "download") return;
    if (button?.hasAttribute("formaction")) return remember("replaceState", hasResult());
    event.preventDefault();
    calculate(button);
  });
  document.addEventListener("click", ({ target }) => {
    if (target.id === "cancel") {
      request?.abort();
      byId("calculate").focus();
    }
    if (target.closest("a:not([href^='#'])")) keepDraft();
  });

  let pause;
  document.addEventListener("input", ({ target }) => {
    if (!target.form) return;
    isUnsent = true;
    clearTimeout(pause);
    pause = setTimeout(keepDraft, 150);
  });
  addEventListener("beforeunload", keepDraft);
  addEventListener("popstate", restore);

  if (history.state?.entries) restore();
  else if (hasResult()) remember("replaceState", true, location.href);
})();
