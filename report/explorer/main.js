// Connects the controls to the plot and the table.

const HIGHER_IS_BETTER = new Set(["speedup", "sim_IPC", "clock_ghz"]);
const TABLE_RESULTS = ["speedup", "sim_cycle", "sim_IPC"];

const study = await loadStudy();
const column = (name) => study.columns.get(name);
const plot = new Plot(byId("plot"));
const table = new Table(byId("table"), select);
const filters = new Filters(refresh);

// The chosen experiment's runs, and the columns that tell them apart.
let scope = { runs: [], keys: [] };
let scene;
let selectedRun;

function fillSelect(select, columns, blank) {
  const groups = new Map();
  for (const { group, name } of columns) {
    if (!groups.has(group)) groups.set(group, element("optgroup", { label: group }));
    groups.get(group).append(new Option(name, name));
  }
  select.replaceChildren(...(blank ? [new Option(blank, "")] : []), ...groups.values());
}

function openExperiment() {
  const experiment = study.experiments[byId("experiment").value];
  const { values, labels } = column("experiment");
  const runs = [...values.keys()].filter((run) => !experiment || labels[values[run]] === experiment.name);
  const varies = ({ values }) => runs.some((run) => !Object.is(values[run], values[runs[0]]));
  const point = !experiment || experiment.named ? ["point"] : [];
  const settings = experiment?.settings ?? [];
  const names = new Set(["experiment", "workload", "isa", "opt", ...point, ...settings]);
  const keys = [...names].map(column).filter((each) => each.name === "workload" || varies(each));
  if (runs.some((run) => textOf(column("status"), [run]) !== "ok")) keys.push(column("status"));
  scope = { runs, keys };

  const known = [...study.columns.values()].filter(({ values }) => runs.some((run) => !Number.isNaN(values[run])));
  const few = keys.filter(({ values }) => new Set(runs.map((run) => values[run])).size <= COLOURS.length);
  fillSelect(byId("x"), known);
  fillSelect(byId("y"), known);
  fillSelect(byId("colour"), few, "none");
  fillSelect(byId("add-range"), known.filter((each) => !each.labels), "choose a column");
  filters.reset(keys, runs);
  const warnings = study.warnings.filter(([name]) => !experiment || !name || name === experiment.name);
  const messages = new Set(warnings.map(([, message]) => message));
  byId("warnings").replaceChildren(...[...messages].map((message) => element("li", {}, message)));
  chooseFirstView(experiment, point[0] ?? settings[0]);
  refresh();
}

function chooseFirstView(experiment, swept) {
  const [up, across] = experiment?.objectives ?? [];
  chooseAxis("x", across?.name ?? (experiment ? swept : "sim_num_insn"), across?.maximise);
  chooseAxis("y", up?.name ?? experiment?.metric ?? "sim_cycle", up?.maximise);
  byId("mean").checked = Boolean(up);
  byId("front").checked = Boolean(across);
  byId("front-only").checked = false;
  byId("colour").value = up ? "" : "workload";
}

function chooseAxis(axis, name, maximise = HIGHER_IS_BETTER.has(name)) {
  const select = byId(axis);
  select.value = name;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
  const chosen = column(select.value);
  const levels = distinct(scope.runs.map((run) => chosen.values[run])).filter(Number.isFinite);
  byId(`${axis}-log`).checked = !chosen.labels && levels[0] > 0 && levels.at(-1) >= 8 * levels[0];
  byId(`${axis}-better`).value = maximise ? "higher" : "lower";
}

function readAxis(axis) {
  const chosen = column(byId(axis).value);
  const log = byId(`${axis}-log`).checked && !chosen.labels;
  const sign = byId(`${axis}-better`).value === "higher" ? -1 : 1;
  return { column: chosen, log, sign, holds: (value) => Number.isFinite(value) && !(log && value <= 0) };
}

function refresh() {
  const [x, y, colour] = [readAxis("x"), readAxis("y"), column(byId("colour").value)];
  const averaged = byId("mean").checked;
  const items = filters.keptItems(itemsOf(study, filters.keptRuns(scope.runs), averaged));
  // Colours follow all of the experiment's values, so that filtering does not reshuffle them.
  const levels = colour ? distinct(scope.runs.map((run) => colour.values[run])) : [];
  const seriesOf = (item) => (colour ? levels.findIndex((l) => Object.is(l, colour.values[item[0]])) : 0);
  const points = items
    .map((item) => ({ item, x: valueOf(x.column, item), y: valueOf(y.column, item), series: seriesOf(item) }))
    .filter((point) => x.holds(point.x) && y.holds(point.y));
  const wantsFront = (byId("front").checked || byId("front-only").checked) && !x.column.labels && !y.column.labels;
  scene = { points, x, y, ...findFront(wantsFront ? points : [], x.sign, y.sign) };
  plot.draw(scene, selectedRun);
  drawLegend(byId("legend"), colour, averaged && colour?.name === "workload" ? [] : levels);

  const onFront = new Set(scene.front.map((point) => point.item));
  const listed = byId("front-only").checked && wantsFront ? [...onFront] : items;
  // What is plotted comes before the settings, of which there may be more than a screenful.
  const names = scope.keys.filter(({ group }) => group === "Run");
  const shown = [...names, x.column, y.column, ...scope.keys, ...TABLE_RESULTS.map(column).filter(Boolean)];
  table.show(listed, [...new Set(shown)], (item) => rowClasses(item, onFront));
  const counts = [`${WHOLE.format(items.length)} rows`, `${WHOLE.format(points.length)} plotted`];
  if (wantsFront) counts.push(`${WHOLE.format(onFront.size)} on the front, in bold`);
  byId("count").textContent = counts.join(", ");
}

function rowClasses(item, onFront) {
  const classes = {
    front: onFront.has(item),
    failed: textOf(column("status"), item) !== "ok",
    selected: item[0] === selectedRun,
  };
  return Object.keys(classes).filter((name) => classes[name]).join(" ");
}

function select(item) {
  selectedRun = item[0];
  byId("command").value = item.map((run) => study.commands[run]).join("\n");
  Object.assign(byId("copy"), { disabled: false, textContent: "Copy" });
  plot.draw(scene, selectedRun);
  table.turnTo(table.page);
}

function hover({ offsetX, offsetY }) {
  const [point, tooltip] = [plot.nearest(offsetX, offsetY), byId("tooltip")];
  tooltip.hidden = !point;
  plot.canvas.style.cursor = point ? "pointer" : "";
  if (!point) return;
  const shown = [...new Set([...scope.keys, scene.x.column, scene.y.column])];
  tooltip.textContent = shown.map((each) => `${each.name}: ${textOf(each, point.item)}`).join("\n");
  const fits = offsetX + 14 + tooltip.offsetWidth < plot.canvas.clientWidth;
  tooltip.style.left = `${fits ? offsetX + 14 : Math.max(0, offsetX - 14 - tooltip.offsetWidth)}px`;
  tooltip.style.top = `${Math.max(0, Math.min(offsetY, plot.canvas.clientHeight - tooltip.offsetHeight))}px`;
}

async function copyCommand() {
  byId("command").select();
  try {
    await navigator.clipboard.writeText(byId("command").value);
    byId("copy").textContent = "Copied";
  } catch {
    // Browsers withhold the clipboard from pages served over plain HTTP.
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

function connectControls() {
  for (const id of ["mean", "colour", "front", "front-only", "x-log", "y-log", "x-better", "y-better"]) {
    byId(id).onchange = refresh;
  }
  for (const axis of ["x", "y"]) {
    byId(axis).onchange = () => {
      chooseAxis(axis, byId(axis).value);
      refresh();
    };
  }
  byId("add-range").onchange = ({ target }) => {
    filters.addRange(column(target.value));
    target.value = "";
  };
  byId("experiment").onchange = openExperiment;
  byId("copy").onclick = copyCommand;
  plot.canvas.onmousemove = hover;
  plot.canvas.onmouseleave = () => (byId("tooltip").hidden = true);
  plot.canvas.onclick = ({ offsetX, offsetY }) => {
    const point = plot.nearest(offsetX, offsetY);
    if (point) select(point.item);
  };
  addEventListener("resize", () => plot.draw(scene, selectedRun));
}

byId("abridged").hidden = !study.abridged;
if (study.rows) {
  const options = study.experiments.map((experiment, index) => new Option(experiment.name, index));
  byId("experiment").append(...options, ...(options.length > 1 ? [new Option("all experiments", "all")] : []));
  connectControls();
  openExperiment();
} else {
  byId("count").textContent = "This study has no runs.";
}
document.body.dataset.ready = "true";
