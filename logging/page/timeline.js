// The charts that share the time axis, and the overview behind the scrubber.
import { FAMILIES } from "./explanations.js";
import { chooseLanes, drawLanes, LANE_HEIGHT } from "./lanes.js";
import { byId, COLOURS, formatBytes, formatCount, html, setText } from "./text.js";

const GUTTER = 150;
export const AXIS_STYLE = {
  font: "14px system-ui, sans-serif",
  stroke: COLOURS.quiet,
  grid: { stroke: COLOURS.ground },
  ticks: { show: false },
};

/** @typedef {{seek: (time: number) => void, zoom: (from: number, to: number) => void}} Pointing */

/** @param {uPlot} _chart @param {number[]} splits @param {number} _axis @param {number} _space @param {number} step */
function timeLabels(_chart, splits, _axis, _space, step) {
  const [size, unit] = splits[splits.length - 1] >= 1e6 ? [1e6, "s"] : [1e3, "ms"];
  const digits = Math.max(0, Math.ceil(-Math.log10(step / size) - 1e-9));
  return splits.map((time) => `${(time / size).toFixed(digits)} ${unit}`);
}

/** @param {import("./run.js").Span[]} samples @param {string[]} names
 * @param {number} end @returns {uPlot.AlignedData} */
function columns(samples, names, end) {
  const points = samples.length ? [...samples, { ...samples[samples.length - 1], start: end }] : [];
  return [points.map((point) => point.start), ...names.map((name) => points.map((point) => point.args[name]))];
}

/** @param {string} id @param {Partial<uPlot.Options>} options @param {uPlot.AlignedData} data
 * @param {Pointing} pointing
 * @param {(chart: uPlot) => void} draw */
function timeChart(id, options, data, pointing, draw) {
  const chart = new uPlot(
    {
      width: byId(id).clientWidth,
      height: 80,
      series: [{}, {}],
      padding: [8, 36, 8, 0],
      legend: { show: false },
      scales: { x: { time: false, auto: false }, y: { range: (_chart, _least, most) => [0, most * 1.1 || 1] } },
      cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 6 }, bind: { dblclick: () => null } },
      hooks: {
        draw: [draw],
        setSelect: [
          (self) => {
            const { left, width } = self.select;
            if (width > 0) pointing.zoom(self.posToVal(left, "x"), self.posToVal(left + width, "x"));
            self.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          },
        ],
      },
      ...options,
    },
    data,
    byId(id),
  );
  const playhead = html("div", { class: "playhead" });
  chart.over.append(playhead);
  chart.over.addEventListener("click", (event) =>
    pointing.seek(chart.posToVal(event.clientX - chart.over.getBoundingClientRect().left, "x")),
  );
  return { id, chart, playhead };
}

/** Names the series in the gutter, each in its colour.
 * @param {[string, string][]} names @returns {(chart: uPlot) => void} */
const gutterNames =
  (names) =>
  ({ ctx: context, bbox }) => {
    context.save();
    context.font = `${14 * devicePixelRatio}px system-ui, sans-serif`;
    context.textAlign = "left";
    context.textBaseline = "top";
    names.forEach(([name, colour], row) => {
      context.fillStyle = colour;
      context.fillText(name, 0, bbox.top + row * 18 * devicePixelRatio);
    });
    context.restore();
  };

/** @param {(value: number) => string} format @param {number[]} [steps] @returns {uPlot.Axis} */
const valueAxis = (format, steps) => ({
  ...AXIS_STYLE,
  size: GUTTER,
  space: 22,
  incrs: steps,
  values: (_chart, splits) => splits.map(format),
});

/** @param {import("./run.js").Run} run @param {Pointing} pointing */
export function createTimeline(run, pointing) {
  const end = run.about.end;
  const points = { show: false };
  const paths = /** @type {uPlot.Series.SteppedPathBuilderFactory} */ (uPlot.paths.stepped)({ align: 1 });
  const heapData = columns(run.heap, ["used"], end);
  const heapSeries = [{}, { stroke: COLOURS.blue, fill: "#0072b233", width: 2, points }];
  const hiddenTime = { ...AXIS_STYLE, size: 0, space: 130, values: () => [] };
  let chosen = chooseLanes(run, 0, 0, false);
  const charts = [
    timeChart(
      "lanes",
      { padding: [0, 36, 0, GUTTER], axes: [hiddenTime, { show: false }] },
      [
        [0, end],
        [null, null],
      ],
      pointing,
      (chart) => drawLanes(chart, chosen),
    ),
    timeChart(
      "heap",
      {
        series: heapSeries,
        axes: [
          hiddenTime,
          valueAxis(
            formatBytes,
            Array.from({ length: 20 }, (_, power) => 2 ** (16 + power)),
          ),
        ],
      },
      heapData,
      pointing,
      gutterNames([
        ["Heap", COLOURS.blue],
        ["in use", COLOURS.blue],
      ]),
    ),
    timeChart(
      "loaded",
      {
        series: [
          {},
          { stroke: COLOURS.red, width: 2, points, paths },
          { stroke: COLOURS.green, width: 2, dash: [6, 4], points, paths },
        ],
        axes: [
          { ...AXIS_STYLE, size: 24, space: 130, values: timeLabels },
          valueAxis(formatCount, [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 1e5, 1e6]),
        ],
      },
      columns(run.loaded, ["loaders", "nmethods"], end),
      pointing,
      gutterNames([
        ["— Loaders", COLOURS.red],
        ["- - nmethods", COLOURS.green],
      ]),
    ),
  ];
  const overview = new uPlot(
    {
      width: 100,
      height: 38,
      series: heapSeries,
      padding: [2, 2, 0, 2],
      legend: { show: false },
      cursor: { show: false },
      axes: [{ show: false }, { show: false }],
      scales: { x: { time: false, range: [0, end] }, y: { range: (_chart, _least, most) => [0, most || 1] } },
    },
    heapData,
    byId("overview"),
  );

  const legend = [
    ...Object.values(FAMILIES),
    { name: "a thread's own share", fill: "sky" },
    { name: "waiting for memory", fill: "red" },
  ];
  byId("lanes").addEventListener("mousemove", ({ clientY }) => {
    const lane = chosen.lanes[Math.floor((clientY - byId("lanes").getBoundingClientRect().top) / LANE_HEIGHT)];
    byId("lanes").title = lane ? lane.name : "";
  });
  byId("lanes-legend").append(
    ...legend.map(({ name, fill }) =>
      html("span", {}, html("span", { class: "swatch", style: `background: var(--${fill})` }), name),
    ),
  );

  let shown = "";
  /** @param {number} time @param {number} from @param {number} to */
  return (time, from, to) => {
    const wantsAll = byId("all-threads").getAttribute("aria-pressed") === "true";
    const width = byId("lanes").clientWidth;
    const wanted = [from, to, wantsAll, width].join();
    if (shown !== wanted) {
      chosen = chooseLanes(run, from, to, wantsAll);
      setText(
        "all-threads",
        chosen.hiddenCount ? `All threads (${formatCount(chosen.hiddenCount)} more)` : "All threads",
      );
      byId("lanes").setAttribute(
        "aria-label",
        `What each did over time: ${chosen.lanes.map(({ name }) => name).join(", ")}`,
      );
      overview.setSize({ width: byId("scrubber").clientWidth, height: overview.height });
      for (const { id, chart } of charts) {
        chart.batch(() => {
          chart.setSize({ width, height: id === "lanes" ? chosen.rowCount * LANE_HEIGHT : id === "heap" ? 84 : 100 });
          chart.setScale("x", { min: from, max: to });
        });
      }
    }
    shown = wanted;
    for (const { playhead } of charts) playhead.style.left = `${(100 * (time - from)) / (to - from)}%`;
  };
}
