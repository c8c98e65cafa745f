// The list of tests: its search, filters and order, and the slowest tests beside it.

import { detailsText, renderDetails } from "./details.js";
import {
  byId,
  countedTests,
  formatCount,
  formatSeconds,
  make,
  matcher,
  searchBox,
  showPaged,
  takeData,
} from "./dom.js";

/**
 * @typedef {{title?: string, message?: string, previous?: string, bad?: boolean,
 *   kind?: string, cause?: string,
 *   novelty?: "new" | "old", details?: import("./details.js").Details}} Extra
 * @typedef {[string, string, number, string, number, number, number, Extra?]} Row
 * @typedef {Extra & {name: string, suite: string, level: number, status: string,
 *   seconds: number, cpuSeconds: number, mebibytes: number, text?: string}} Test
 * @typedef {{keyOf: (test: Test) => string | undefined, chosen: Set<string | undefined>}} Filter
 */

const WORST_FIRST = "error fail timeout xpass flaky xfail pass skip".split(" ");
const KINDS = "wrong-answer crash limit gave-up exit output setup unexpected-pass unstable".split(
  " ",
);
const SLOWEST_SHOWN = 10;
const CAUSES_SHOWN = 20;

/** @type {Record<string, (a: Test, b: Test) => number>} */
const ORDERS = {
  worst: (a, b) =>
    urgency(a) - urgency(b) ||
    severity(a) - severity(b) ||
    WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status),
  slowest: (a, b) => b.seconds - a.seconds,
  largest: (a, b) => b.mebibytes - a.mebibytes,
  name: (a, b) => Number(a.name > b.name) - Number(a.name < b.name),
};

const tests = /** @type {Row[]} */ (takeData()).map(toTest).sort(ORDERS.name);
/** @type {Record<string, Test[]>} */
const sorted = {};
/** @type {Filter[]} */
const filters = [];
const search = searchBox(showTests);
const order = /** @type {HTMLSelectElement} */ (byId("order"));

order.addEventListener("change", showTests);
addFilter("Status", (test) => test.status, WORST_FIRST);
addFilter("Kind", (test) => test.kind, KINDS);
addFilter("History", (test) => test.novelty, ["new", "old"]);
addFilter("Level", (test) => `level ${test.level}`);
addFilter("Suite", (test) => test.suite);
showTests();
showCauses();
showSlowest();

/**
 * @param {Row} row
 * @returns {Test}
 */
function toTest(row) {
  const [name, suite, level, status, seconds, cpuSeconds, mebibytes, extra] = row;
  return { name, suite, level, status, seconds, cpuSeconds, mebibytes, ...extra };
}

/**
 * @param {Test} test
 * @returns {number} lowest for a new failure
 */
function urgency(test) {
  return test.bad ? ["new", undefined, "old"].indexOf(test.novelty) : 3;
}

/**
 * @param {Test} test
 * @returns {number} lowest for a wrong answer
 */
function severity(test) {
  return test.kind ? KINDS.indexOf(test.kind) : KINDS.length;
}

/**
 * @param {string} name
 * @returns {Test[]}
 */
function inOrder(name) {
  sorted[name] ??= tests.slice().sort(ORDERS[name]);
  return sorted[name];
}

/**
 * Adds a row of switches, one for each key that occurs, unless all tests have the same.
 * @param {string} label
 * @param {Filter["keyOf"]} keyOf
 * @param {string[]} [keys] our own keys, in order, each of which is also the class of its colour
 */
function addFilter(label, keyOf, keys) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const key of tests.map(keyOf)) {
    if (key !== undefined) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const [first = tests.length] = counts.values();
  if (first === tests.length) return;

  /** @type {Filter["chosen"]} */
  const chosen = new Set();
  const group = make("fieldset", "");
  group.ariaLabel = label;
  const natural = new Intl.Collator("en", { numeric: true }).compare;
  for (const key of keys ?? [...counts.keys()].sort(natural)) {
    const count = counts.get(key);
    if (!count) continue;
    const chip = make(
      "button",
      keys ? `chip ${key}` : "chip",
      `${key} · `,
      make("b", "", formatCount(count)),
    );
    makeSwitch(chip, chosen, key);
    group.append(chip);
  }
  filters.push({ keyOf, chosen });
  byId("filters").append(group);
}

/**
 * @param {HTMLElement} button
 * @param {Filter["chosen"]} chosen
 * @param {string} key
 */
function makeSwitch(button, chosen, key) {
  button.ariaPressed = "false";
  button.addEventListener("click", () => {
    if (!chosen.delete(key)) chosen.add(key);
    button.ariaPressed = String(chosen.has(key));
    showTests();
  });
}

/**
 * @param {Test} test
 * @returns {string}
 */
function searchText(test) {
  const { name, suite, title, message, cause, details } = test;
  test.text ??= [name, suite, title, message, cause, details && detailsText(details)].join("\n");
  return test.text;
}

function showTests() {
  let shown = inOrder(order.value);
  for (const { keyOf, chosen } of filters) {
    if (chosen.size > 0) shown = shown.filter((test) => chosen.has(keyOf(test)));
  }
  if (search.value) {
    const matches = matcher(search.value);
    shown = shown.filter((test) => matches(searchText(test)));
  }
  byId("count").textContent = `${formatCount(shown.length)} of ${countedTests(tests.length)}`;
  showPaged(byId("tests"), shown, renderTest);
  // Whoever opens the page wants to see the first failure, and whoever searches, the one match.
  if (shown.length === 1 || shown[0]?.bad) {
    byId("tests").querySelector("details")?.setAttribute("open", "");
  }
}

/**
 * @param {Test} test
 * @returns {HTMLElement}
 */
function renderTest(test) {
  const label = make("span", "", make("span", "name", test.name));
  if (test.novelty) label.append(make("span", `badge ${test.novelty}`, test.novelty));
  const message = test.message ?? test.title;
  if (message) label.append(make("span", "message", message));
  const line = make(
    "summary",
    "line",
    make("span", `badge ${test.status}`, test.status),
    label,
    make("span", "muted", formatSeconds(test.seconds)),
  );
  const row = make("details", "test", line);
  row.addEventListener("toggle", () => row.append(renderBody(test)), { once: true });
  return row;
}

/**
 * @param {Test} test
 * @returns {HTMLElement}
 */
function renderBody(test) {
  const facts = [
    test.title,
    test.cause && `${test.kind}: ${test.cause}`,
    `suite ${test.suite}`,
    `level ${test.level}`,
    test.cpuSeconds > 0 && `CPU ${formatSeconds(test.cpuSeconds)}`,
    test.mebibytes > 0 && `peak ${formatCount(test.mebibytes)} MiB`,
    test.previous && `last time: ${test.previous}`,
  ];
  const body = make("div", "details", make("p", "muted", facts.filter(Boolean).join(" · ")));
  if (test.details) body.append(...renderDetails(test.details));
  else if (test.message) body.append(make("p", "", test.message));
  return body;
}

/**
 * Adds a button with a bar behind it to one of the lists beside the tests.
 * @param {string} list
 * @param {string} name
 * @param {string} figure
 * @param {number} share of the largest in the list
 * @returns {HTMLElement}
 */
function addBar(list, name, figure, share) {
  const button = make("button", "", make("span", "name", name), make("span", "", figure));
  button.style.setProperty("--share", `${100 * share || 0}%`);
  byId(list).append(make("li", "", button));
  return button;
}

function showCauses() {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { cause } of tests) {
    if (cause) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  }
  const shared = [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1]);
  /** @type {Filter["chosen"]} */
  const chosen = new Set();
  filters.push({ keyOf: (test) => test.cause, chosen });
  for (const [cause, count] of shared.slice(0, CAUSES_SHOWN)) {
    makeSwitch(addBar("causes", cause, formatCount(count), count / shared[0][1]), chosen, cause);
    byId("causes").parentElement?.removeAttribute("hidden");
  }
}

function showSlowest() {
  const slowest = inOrder("slowest").slice(0, SLOWEST_SHOWN);
  for (const { name, seconds } of slowest) {
    const button = addBar("slowest", name, formatSeconds(seconds), seconds / slowest[0].seconds);
    button.addEventListener("click", () => {
      search.value = name;
      for (const { chosen } of filters) chosen.clear();
      for (const each of document.querySelectorAll("[aria-pressed]")) each.ariaPressed = "false";
      showTests();
    });
  }
}
