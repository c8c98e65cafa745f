// Axes and points on a canvas, which draws 100,000 points where SVG would crawl.

import { make } from "../html/dom.js";

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {(value: number) => number} share from 0 at its start to 1 at its end
 * @property {[number, string][]} ticks shares and their labels
 *
 * @typedef {object} Point
 * @property {number} x a share of the axis, like `y`
 * @property {number} y
 * @property {string} colour the name of a CSS variable
 * @property {string} name
 * @property {() => string} describe
 *
 * @typedef {{colour: string, dashed?: boolean, path: {x: number, y: number}[]}} Line
 * @typedef {{x: Axis, y: Axis, lines: Line[], points: Point[], label: string}} Plot
 */

const MARGIN = { left: 72, right: 28, top: 14, bottom: 46 };
const HOVER_PIXELS = 16;
/** With more points than this, they are drawn smaller. */
const CROWDED = 3000;

export class Chart {
  /** @type {Plot | undefined} */
  #plot;
  #canvas = make("canvas", "");
  #marker = make("div", "");
  #width = 0;
  #height = 0;

  /** @param {HTMLElement} container */
  constructor(container) {
    this.#canvas.role = "img";
    container.append(this.#canvas, this.#marker);
    this.#canvas.addEventListener("pointermove", (event) =>
      this.#hover(event.offsetX, event.offsetY),
    );
    this.#canvas.addEventListener("pointerleave", () => this.#marker.replaceChildren());
    new ResizeObserver(() => {
      if (this.#canvas.clientWidth !== this.#width) this.#draw();
    }).observe(this.#canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  /** @param {Plot} plot */
  show(plot) {
    this.#plot = plot;
    this.#canvas.ariaLabel = plot.label;
    this.#draw();
  }

  /** @param {number} share */
  #left(share) {
    return MARGIN.left + share * (this.#width - MARGIN.left - MARGIN.right);
  }

  /** @param {number} share */
  #top(share) {
    return MARGIN.top + (1 - share) * (this.#height - MARGIN.top - MARGIN.bottom);
  }

  #draw() {
    const pen = this.#canvas.getContext("2d");
    if (!pen || !this.#plot) return;
    this.#marker.replaceChildren();
    this.#width = this.#canvas.clientWidth;
    this.#height = this.#canvas.clientHeight;
    this.#canvas.width = this.#width * devicePixelRatio;
    this.#canvas.height = this.#height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.#drawAxes(pen, this.#plot);
    for (const line of this.#plot.lines) this.#drawLine(pen, line);
    this.#drawPoints(pen, this.#plot.points);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Plot} plot
   */
  #drawAxes(pen, plot) {
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    pen.fillStyle = cssColour("muted");
    pen.textAlign = "right";
    for (const [y, label] of plot.y.ticks) {
      this.#drawLine(pen, { colour: "line", path: [0, 1].map((x) => ({ x, y })) });
      pen.fillText(label, MARGIN.left - 8, this.#top(y));
    }
    pen.textAlign = "center";
    for (const [x, label] of plot.x.ticks) {
      this.#drawLine(pen, { colour: "line", path: [0, 1].map((y) => ({ x, y })) });
      pen.fillText(label, this.#left(x), this.#top(0) + 14);
    }
    pen.fillText(plot.x.title, this.#left(0.5), this.#top(0) + 34);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(plot.y.title, -this.#top(0.5), 8);
    pen.restore();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Line} line
   */
  #drawLine(pen, { colour, dashed, path }) {
    pen.strokeStyle = cssColour(colour);
    pen.setLineDash(dashed ? [4, 4] : []);
    pen.beginPath();
    for (const { x, y } of path) pen.lineTo(this.#left(x), this.#top(y));
    pen.stroke();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Point[]} points
   */
  #drawPoints(pen, points) {
    pen.globalAlpha = 0.75;
    for (const colour of new Set(points.map((point) => point.colour))) {
      const alike = points.filter((point) => point.colour === colour);
      const radius = alike.length > CROWDED ? 1.5 : 3;
      const painted = new Set();
      pen.fillStyle = cssColour(colour);
      for (const { x, y } of alike) {
        const [left, top] = [this.#left(x), this.#top(y)];
        const pixel = Math.round(top) * this.#width + Math.round(left);
        if (painted.has(pixel)) continue;
        painted.add(pixel);
        pen.beginPath();
        pen.arc(left, top, radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  /**
   * Names the point nearest to the pointer.
   * @param {number} left
   * @param {number} top
   */
  #hover(left, top) {
    let nearest;
    let least = HOVER_PIXELS ** 2;
    for (const point of this.#plot?.points ?? []) {
      const distance = (this.#left(point.x) - left) ** 2 + (this.#top(point.y) - top) ** 2;
      if (distance <= least) [nearest, least] = [point, distance];
    }
    this.#marker.replaceChildren();
    if (!nearest) return;
    const ring = make("div", "ring");
    const tip = make(
      "div",
      "tip",
      make("div", "name", nearest.name),
      make("div", "muted", nearest.describe()),
    );
    for (const { style } of [ring, tip]) {
      style.left = `${this.#left(nearest.x)}px`;
      style.top = `${this.#top(nearest.y)}px`;
    }
    tip.style.translate = nearest.x > 0.5 ? "calc(-100% - 12px) 12px" : "12px 12px";
    this.#marker.append(ring, tip);
  }
}

/**
 * @param {string} name
 * @returns {string}
 */
function cssColour(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}
