// Helpers for both pages. Strings only ever become text nodes, so no data is read as markup.

const PAGE_SIZE = 200;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Takes the page's data, and the notice that stands until the script runs.
 * @returns {unknown}
 */
export function takeData() {
  const element = byId("data");
  element.remove();
  byId("no-script").remove();
  return JSON.parse(element.textContent ?? "");
}

/**
 * @param {number} count
 * @returns {string}
 */
export function formatCount(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @returns {string}
 */
export function countedTests(count) {
  return `${formatCount(count)} ${count === 1 ? "test" : "tests"}`;
}

/**
 * @param {number} seconds
 * @returns {string}
 */
export function formatSeconds(seconds) {
  if (seconds < 0.01) return `${Number((seconds * 1000).toFixed(1))}ms`;
  if (seconds < 60) return `${seconds.toFixed(2)}s`;
  const minutes = Math.floor(seconds / 60);
  const [large, small] = minutes < 60 ? ["m", "s"] : ["h", "m"];
  const count = minutes < 60 ? Math.floor(seconds) : minutes;
  const rest = String(count % 60).padStart(2, "0");
  return `${Math.floor(count / 60)}${large}${rest}${small}`;
}

/**
 * Fills `container` with the first items and a button for more, so that a long list costs
 * no more than a short one.
 * @template Item
 * @param {HTMLElement} container
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} render
 * @param {number} [firstSize]
 */
export function showPaged(container, items, render, firstSize = PAGE_SIZE) {
  const more = make("button", "more");
  let shown = 0;
  /** @param {number} size */
  const extend = (size) => {
    const rows = items.slice(shown, shown + size).map(render);
    shown += rows.length;
    more.before(...rows);
    more.textContent = `Show more (${formatCount(items.length - shown)} left)`;
    if (shown === items.length) more.remove();
    return rows;
  };
  more.addEventListener("click", () => {
    // The keyboard goes on from the first new row.
    const [first] = extend(PAGE_SIZE);
    first.tabIndex = -1;
    (first.querySelector("summary") ?? first).focus();
  });
  container.replaceChildren(more);
  extend(firstSize);
}

/**
 * Sets up the search box, which `/` leads to.
 * @param {() => void} onChange
 * @returns {HTMLInputElement}
 */
export function searchBox(onChange) {
  const box = /** @type {HTMLInputElement} */ (byId("search"));
  box.addEventListener("input", onChange);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
  return box;
}

/**
 * @param {string} query
 * @returns {(text: string) => boolean} whether a text holds every word, in either case
 */
export function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}
