// Labels a plate's wells by selecting them. The result is a map, as if it had been pasted.
"use strict";

const FIRST_NAMES = { unknowns: "S1", compound: "Cpd1", control: "Control" };
const filling = { anchor: null, hasChosenReplicates: false };

const plateRows = () => [...byId("plate").tBodies[0].rows];
const plateColumns = () => [...byId("plate").tHead.querySelectorAll("th")].map((cell) => cell.textContent);
const wellName = (cell) => cell.parentElement.cells[0].textContent + plateColumns()[cell.cellIndex - 1];
const isAmount = (text) => /^[\d.]/.test(text);
const typedNumber = (id) => Number(byId(id).value.replace(",", ".") || NaN);
const nextName = (name) => (/\d$/.test(name) ? name.replace(/\d+$/, (number) => Number(number) + 1) : `${name} 2`);

/** Returns the cells of a range such as A1:H2, row by row. There are none if it is no range. */
function selectedWells() {
  const [rows, columns] = [plateRows(), plateColumns()];
  const corners = [...byId("fill-wells").value.toUpperCase().matchAll(/([A-Z]+)0*(\d+)/g)];
  const tops = corners.map(([, letter]) => rows.findIndex((row) => row.cells[0].textContent === letter));
  const lefts = corners.map(([, , number]) => columns.indexOf(number));
  if (![1, 2].includes(corners.length) || [...tops, ...lefts].includes(-1)) return [];
  const within = (items, ends) => items.slice(Math.min(...ends), Math.max(...ends) + 1);
  return within(rows, tops).map((row) => within([...row.cells].slice(1), lefts));
}

/** A long selection that is two or three wells wide or high is most likely that many replicates. */
function showSelection() {
  const block = selectedWells();
  const chosen = new Set(block.flat());
  for (const cell of byId("plate").querySelectorAll("tbody td")) cell.classList.toggle("selected", chosen.has(cell));
  if (!block.length || filling.hasChosenReplicates) return;
  const [height, width] = [block.length, block[0].length];
  if (Math.min(height, width) > 3 || Math.max(height, width) <= 3) return;
  byId("fill-replicates").value = width <= height ? `${width} down` : `${height} across`;
}

/** Returns the series in a block of wells. Each is a list of steps, and each step its replicates. */
function seriesIn(block) {
  const [count, direction] = byId("fill-replicates").value.split(" ");
  const steps = direction === "down" ? block : block[0].map((_, column) => block.map((row) => row[column]));
  const starts = [...steps[0].keys()].filter((index) => index % count === 0);
  return starts.map((start) => steps.map((wells) => wells.slice(start, start + Number(count))));
}

/** Returns [wells, name, dose] for each set of wells that the tools describe. */
function contentsOf(block, kind) {
  let name = byId("fill-name").value.replaceAll(/\s+/g, " ").trim() || FIRST_NAMES[kind];
  const takeName = () => [name, (name = byId("fill-name").value = nextName(name))][0];
  const dose = (step) => String(Number((typedNumber("fill-first") / typedNumber("fill-factor") ** step).toPrecision(6)));
  const dilution = typedNumber("fill-dilution") === 1 ? "" : ` 1:${typedNumber("fill-dilution")}`;
  if (kind === "standards") return seriesIn(block).flat().map((wells, step) => [wells, "", dose(step)]);
  if (kind === "unknowns") return seriesIn(block).flat().map((wells) => [wells, takeName() + dilution, ""]);
  if (kind !== "compound") return [[block.flat(), { blank: "Blank", control: name, nothing: "" }[kind], ""]];
  return seriesIn(block).flatMap((series) => {
    const compound = takeName();
    return series.map((wells, step) => [wells, compound, dose(step)]);
  });
}

/** Returns the map's grids, each a title and a Map from cell to text. Compounds need two. */
function currentGrids(needsTwo) {
  const cells = [...byId("plate").querySelectorAll("tbody td")];
  const titles = JSON.parse(byId("plate").dataset.titles);
  const grids = (titles.length ? titles : [""]).map((title, place) => ({
    title,
    texts: new Map(cells.map((cell) => [cell, JSON.parse(cell.dataset.labels)[place] ?? ""])),
  }));
  if (grids.length > 1 || !needsTwo) return grids;
  const part = (title, wanted) => ({ title, texts: new Map([...grids[0].texts].map(([cell, text]) => [cell, isAmount(text) === wanted ? text : ""])) });
  return [part("Compound", false), part("Dose", true)];
}

/** The wells keep the new map too, since the next fill may come before the server's reply. */
function writeMap(grids) {
  byId("plate").dataset.titles = JSON.stringify(grids.map(({ title }) => title));
  for (const cell of grids[0].texts.keys()) cell.dataset.labels = JSON.stringify(grids.map(({ texts }) => texts.get(cell)));
  const line = (row, texts) => [...row.cells].map((cell) => texts.get(cell) ?? cell.textContent).join("\t");
  const text = ({ title, texts }) => [[title, ...plateColumns()].join("\t"), ...plateRows().map((row) => line(row, texts))].join("\n");
  return grids.map(text).join("\n\n");
}

function fillProblem(block, kind) {
  if (!block.length) return "Choose some wells first, such as A1:H2.";
  const needed = { standards: ["first", "factor"], compound: ["first", "factor"], unknowns: ["dilution"] }[kind] ?? [];
  const faulty = needed.find((name) => !(typedNumber(`fill-${name}`) > 0));
  return faulty ? `“${byId(`fill-${faulty}`).labels[0].textContent}” must be a number above 0.` : "";
}

function fill(event) {
  const [block, kind] = [selectedWells(), byId("fill-kind").value];
  byId("fill-problem").textContent = fillProblem(block, kind);
  if (byId("fill-problem").textContent) return event.preventDefault();
  const grids = currentGrids(kind === "compound");
  const amounts = ({ texts }) => new Set([...texts.values()].filter(isAmount)).size;
  const doses = grids.reduce((best, grid) => (amounts(grid) >= amounts(best) ? grid : best));
  const names = grids.find((grid) => grid !== doses) ?? doses;
  const contents = contentsOf(block, kind);
  for (const [wells, name, dose] of contents) {
    for (const well of wells) {
      names.texts.set(well, name);
      doses.texts.set(well, names === doses ? dose || name : dose);
    }
  }
  const fields = { plate_map: writeMap(grids), ...(kind === "control" && { control: contents[0][1] }) };
  byId("fill").value = new URLSearchParams(fields);
  byId("fill-wells").value = "";
}

function onPlatePointer(event) {
  const well = document.elementFromPoint(event.clientX, event.clientY)?.closest("#plate tbody td");
  if (event.type === "pointerup") filling.anchor = null;
  if (!well || event.type === "pointerup") return;
  // A finger scrolls the plate, so there the second tap marks the far corner.
  const selected = selectedWells().flat();
  const isExtending = event.shiftKey || (event.pointerType === "touch" && selected.length === 1);
  if (event.type === "pointerdown") filling.anchor = (isExtending && selected[0]) || well;
  else if (!filling.anchor?.isConnected || event.pointerType === "touch") return;
  byId("fill-wells").value = [...new Set([filling.anchor, well])].map(wellName).join(":");
  showSelection();
}

for (const type of ["pointerdown", "pointermove", "pointerup"]) {
  document.addEventListener(type, (event) => byId("plate") && onPlatePointer(event));
}
document.addEventListener("click", (event) => event.target.id === "fill" && fill(event));
document.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.matches("#plate-tools input") && byId("fill").click());
document.addEventListener("input", ({ target }) => {
  if (target.id === "fill-wells") showSelection();
  if (target.id === "fill-replicates") filling.hasChosenReplicates = true;
  if (target.id !== "fill-kind") return;
  byId("fill-name").value = FIRST_NAMES[target.value] ?? "";
  for (const field of document.querySelectorAll("#plate-tools [data-for]")) field.hidden = !field.dataset.for.includes(target.value);
});
