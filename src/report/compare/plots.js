// The scatter plot and the cactus plot, as data for a chart.

import { countedTests, formatCount, formatSeconds } from "../html/dom.js";

/**
 * @typedef {import("./chart.js").Axis} Axis
 * @typedef {import("./chart.js").Plot} Plot
 * @typedef {{name: string, before: ?number, after: ?number, tone: string}} Timing
 * @typedef {{ratio: number, minSeconds: number}} Threshold
 * @typedef {{least: number, most: number}} Range in seconds, both powers of ten
 */

/** A logarithmic axis has no zero, so shorter times are drawn here. */
const SHORTEST_SECONDS = 0.001;
/** The share of the scatter plot's axes that holds times. Tests that did not pass lie beyond. */
const TIMED_SHARE = 0.9;
const CURVE_STEPS = 100;

export const SIDES = /** @type {const} */ ([
  { side: "before", colour: "warn" },
  { side: "after", colour: "accent" },
]);

/**
 * @param {Timing[]} timings
 * @returns {Range}
 */
export function timeRange(timings) {
  let [least, most] = [0.1, 1];
  for (const { before, after } of timings) {
    least = Math.min(least, before ?? least, after ?? least);
    most = Math.max(most, before ?? most, after ?? most);
  }
  return {
    least: 10 ** Math.floor(Math.log10(Math.max(least, SHORTEST_SECONDS))),
    most: 10 ** Math.ceil(Math.log10(most)),
  };
}

/**
 * @param {Timing[]} timings
 * @param {Range} range
 * @param {Threshold} threshold
 * @returns {Plot}
 */
export function scatterPlot(timings, range, { ratio, minSeconds }) {
  const axis = timeAxis(range, TIMED_SHARE);
  axis.ticks.push([1, "no pass"]);
  /** @param {?number} time */
  const place = (time) => (time === null ? 1 : axis.share(time));
  /** @param {?number} time */
  const tell = (time) => (time === null ? "did not pass" : formatSeconds(time));
  const points = timings.map(({ name, before, after, tone }) => ({
    x: place(before),
    y: place(after),
    colour: tone === "plain" ? "muted" : tone,
    name,
    describe: () => `${tell(before)} -> ${tell(after)}`,
  }));
  const limit = Array.from({ length: CURVE_STEPS + 1 }, (_, step) => {
    const time = range.least * (range.most / range.least) ** (step / CURVE_STEPS);
    return { x: axis.share(time), y: axis.share(Math.max(time * ratio, time + minSeconds)) };
  }).filter(({ y }) => y <= TIMED_SHARE);
  return {
    label: `Scatter plot of ${countedTests(points.length)}`,
    x: { ...axis, title: "CPU time before" },
    y: { ...axis, title: "CPU time after" },
    lines: [
      { colour: "muted", path: [0, TIMED_SHARE].map((x) => ({ x, y: x })) },
      { colour: "muted", dashed: true, path: limit },
      { colour: "muted", dashed: true, path: limit.map(({ x, y }) => ({ x: y, y: x })) },
    ],
    // The changes are drawn last, on top of the crowd.
    points: points.sort((a, b) => Number(a.colour !== "muted") - Number(b.colour !== "muted")),
  };
}

/**
 * @param {Timing[]} timings
 * @param {Range} range
 * @returns {Plot}
 */
export function cactusPlot(timings, range) {
  const x = countAxis(timings.length);
  const y = timeAxis(range, 1);
  const curves = SIDES.map(({ side, colour }) => {
    const passed = timings.filter((timing) => timing[side] !== null);
    passed.sort((a, b) => Number(a[side]) - Number(b[side]));
    const path = passed.map((timing, index) => ({
      x: x.share(index + 1),
      y: y.share(Number(timing[side])),
      colour,
      name: timing.name,
      describe: () =>
        `${side}: ${formatSeconds(Number(timing[side]))}, number ${formatCount(index + 1)}`,
    }));
    return { colour, path };
  });
  const [before, after] = curves.map(({ path }) => path.length);
  return {
    label: `Cactus plot: ${countedTests(before)} passed before, and ${formatCount(after)} after`,
    x,
    y,
    lines: curves,
    points: curves.flatMap(({ path }) => path),
  };
}

/**
 * @param {Range} range
 * @param {number} length the share of the chart that it takes
 * @returns {Axis}
 */
function timeAxis({ least, most }, length) {
  const decades = Math.round(Math.log10(most / least));
  /** @param {number} time */
  const share = (time) => (length * Math.log10(Math.max(time, least) / least)) / decades;
  /** @type {Axis["ticks"]} */
  const ticks = [];
  for (let decade = 0; decade <= decades; decade++) {
    const time = least * 10 ** decade;
    ticks.push([share(time), time < 1 ? `${Math.round(time * 1000)}ms` : `${Math.round(time)}s`]);
  }
  return { title: "CPU time", share, ticks };
}

/**
 * @param {number} count
 * @returns {Axis}
 */
function countAxis(count) {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(count / 5)));
  const step = unit * ([1, 2, 5].find((factor) => count <= 6 * factor * unit) ?? 10);
  const steps = Math.max(1, Math.ceil(count / step));
  return {
    title: "tests passed",
    share: (value) => value / (steps * step),
    ticks: Array.from({ length: steps + 1 }, (_, index) => [
      index / steps,
      formatCount(index * step),
    ]),
  };
}
