// The comparison page: both plots and the lists of changes, narrowed by the search.

import { byId, formatCount, make, matcher, searchBox, showPaged, takeData } from "../html/dom.js";
import { Chart } from "./chart.js";
import { cactusPlot, SIDES, scatterPlot, timeRange } from "./plots.js";

/**
 * @typedef {{name: string, tone: string, changes: [string, string][]}} Group
 * @typedef {import("./plots.js").Threshold &
 *   {groups: Group[], timings: [string, ?number, ?number, string][]}} Data
 */

const FIRST_CHANGES = 20;

const data = /** @type {Data} */ (takeData());
const allTimings = data.timings.map(([name, before, after, tone]) => ({
  name,
  before,
  after,
  tone,
}));
// The axes stay put while the search narrows the points.
const fullRange = timeRange(allTimings);
const scatter = new Chart(byId("scatter"));
const cactus = new Chart(byId("cactus"));
const search = searchBox(showComparison);

for (const { side, colour } of SIDES) {
  const key = make("span", "", ` ●\u00a0${side}`);
  key.style.color = `var(--${colour})`;
  byId("legend").append(key);
}
showComparison();

function showComparison() {
  const matches = matcher(search.value);
  const timings = allTimings.filter(({ name }) => matches(name));
  scatter.show(scatterPlot(timings, fullRange, data));
  cactus.show(cactusPlot(timings, fullRange));
  const groups = data.groups.map((group) => ({
    ...group,
    changes: group.changes.filter((change) => matches(change.join(" "))),
  }));
  byId("changes").replaceChildren(
    ...groups.filter(({ changes }) => changes.length > 0).map(renderGroup),
  );
}

/**
 * @param {Group} group
 * @returns {HTMLElement}
 */
function renderGroup({ name, tone, changes }) {
  const list = make("div", "");
  showPaged(list, changes, renderChange, FIRST_CHANGES);
  return make(
    "section",
    "card",
    make("h2", tone, `${name} (${formatCount(changes.length)})`),
    list,
  );
}

/**
 * @param {[string, string]} change
 * @returns {HTMLElement}
 */
function renderChange([name, detail]) {
  return make("div", "change", make("span", "name", name), make("span", "muted", detail));
}
