// What a test shows when it is opened: its runs, failures, diffs and rerun lines.

import { formatSeconds, make } from "./dom.js";

/**
 * @typedef {{title: string, kind: "diff" | "output", lines: string[]}} Section
 * @typedef {{file: string, line: number, parts: [string, string, string]}} Place
 * @typedef {{message: string, places: Place[], sections: Section[], rerun: ?string}} Failure
 * @typedef {{label: string, status: string, seconds: number, reason: ?string,
 *   failures: Failure[], log: Section[]}} Run
 * @typedef {{failures: Failure[], warnings: Failure[], runs: Run[]}} Details
 */

/** @type {Record<string, string>} */
const DIFF_CLASSES = { "-": "expected", "+": "actual", "@": "muted" };

/**
 * @param {Details} details
 * @returns {HTMLElement[]}
 */
export function renderDetails({ failures, warnings, runs }) {
  return [
    ...failures.flatMap(renderFailure),
    ...warnings.flatMap((warning) =>
      renderFailure({ ...warning, message: `warning: ${warning.message}` }),
    ),
    ...runs.flatMap(renderRun),
  ];
}

/**
 * @param {Details} details
 * @returns {string} the text that a search looks through
 */
export function detailsText({ failures, warnings, runs }) {
  const all = [...failures, ...warnings, ...runs.flatMap((run) => run.failures)];
  const sections = [
    ...all.flatMap((failure) => failure.sections),
    ...runs.flatMap((run) => run.log),
  ];
  return [
    ...all.map((failure) => failure.message),
    ...sections.flatMap((section) => section.lines),
  ].join("\n");
}

/**
 * @param {Run} run
 * @returns {HTMLElement[]}
 */
function renderRun(run) {
  const heading = make(
    "h3",
    "",
    make("span", `badge ${run.status}`, run.status),
    " ",
    make("span", "name", run.label),
    make("span", "muted", ` · ${run.reason ?? formatSeconds(run.seconds)}`),
  );
  return [heading, ...run.failures.flatMap(renderFailure), ...run.log.map(renderSection)];
}

/**
 * @param {Failure} failure
 * @returns {HTMLElement[]}
 */
function renderFailure({ message, places, sections, rerun }) {
  return [
    make("p", "problem", message),
    ...places.map(renderPlace),
    ...sections.map(renderSection),
    ...(rerun === null ? [] : [renderRerun(rerun)]),
  ];
}

/**
 * @param {Place} place
 * @returns {HTMLElement}
 */
function renderPlace({ file, line, parts: [before, marked, after] }) {
  const quoted = make("div", "", before, make("mark", "", marked), after);
  return block("place", [`${file}:${line}`], [quoted]);
}

/**
 * @param {Section} section
 * @returns {HTMLElement}
 */
function renderSection({ title, kind, lines }) {
  const isDiff = kind === "diff";
  const legend = make("span", "", "- expected\u2003+ actual");
  const rows = lines.map((line) => make("div", (isDiff && DIFF_CLASSES[line[0]]) || "", line));
  return block(kind, isDiff ? [title, legend] : [title], rows);
}

/**
 * @param {string} command
 * @returns {HTMLElement}
 */
function renderRerun(command) {
  const line = make("div", "", command);
  const copy = make("button", "", "Copy");
  copy.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(line);
    try {
      await navigator.clipboard.writeText(command);
      copy.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard.
      copy.textContent = "Selected";
    }
  });
  return block("rerun", ["rerun", copy], [line]);
}

/**
 * @param {string} kind
 * @param {(Node | string)[]} caption
 * @param {HTMLElement[]} lines
 * @returns {HTMLElement}
 */
function block(kind, caption, lines) {
  const text = make("pre", "");
  for (const line of lines) text.append(line);
  return make("figure", `block ${kind}`, make("figcaption", "", ...caption), text);
}
