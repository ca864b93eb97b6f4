// Where the time of one safepoint went, and how long all of them took.
import { between, latest } from "./search.js";
import { byId, COLOURS, counted, formatCount, formatDuration, html, setText, tableRow } from "./text.js";
import { AXIS_STYLE } from "./timeline.js";

/** @param {import("./run.js").Run} run @param {import("./moment.js").Moment} moment */
export function showSafepoint(run, { time }) {
  const safepoint = latest(run.safepoints, time);
  if (!safepoint) {
    setText("safepoint-name", "none yet");
    byId("safepoint").replaceChildren();
    return;
  }
  const total = safepoint.end - safepoint.start;
  const [reaching, cleanup] = [safepoint.args.reaching_ns / 1e3, safepoint.args.cleanup_ns / 1e3];
  const tasks = between(run.tasks, safepoint.start, safepoint.end).filter((task) => task.thread === safepoint.thread);
  const parts = [
    { name: "Waiting for all threads to stop", duration: reaching },
    ...tasks.map((task) => ({ name: task.name, duration: task.end - task.start })),
    ...(tasks.length ? [] : [{ name: "Cleanup tasks", duration: cleanup }]),
    { name: "The operation, and resuming", duration: total - reaching - cleanup },
  ];
  setText("safepoint-name", `${safepoint.name.replace("Shenandoah", "")}, ${formatDuration(total)}`);
  byId("safepoint").replaceChildren(
    ...parts.map(({ name, duration }) =>
      tableRow(
        name,
        formatDuration(duration),
        html("div", { class: "bar", style: `width: ${(100 * duration) / total}%` }),
      ),
    ),
  );
}

/** Writes each bar's count above it, since one long pause is a bar too low to see.
 * @param {uPlot} chart */
function labelBars(chart) {
  const context = chart.ctx;
  context.save();
  context.font = `${13 * devicePixelRatio}px system-ui, sans-serif`;
  context.fillStyle = COLOURS.ink;
  context.textAlign = "center";
  context.textBaseline = "bottom";
  Array.from(chart.data[1]).forEach((count, index) => {
    if (count)
      context.fillText(
        formatCount(count),
        chart.valToPos(index + 0.5, "x", true),
        chart.valToPos(count, "y", true) - 2,
      );
  });
  context.restore();
}

/** @param {import("./run.js").Pauses} pauses */
export function createPauseChart({ count, median_ns: median, max_ns: longest, buckets }) {
  const summary = `${counted(count, "pause")}: median ${formatDuration(median / 1e3)}, longest ${formatDuration(longest / 1e3)}`;
  setText("pause-summary", count ? summary : "none");
  byId("pauses").setAttribute("aria-label", summary);
  if (!count) return () => {};
  const used = buckets.flatMap(([, inBucket], index) => (inBucket ? [index] : []));
  const counts = buckets.slice(used[0], used[used.length - 1] + 1).map(([, inBucket]) => inBucket);
  const edges = [0, ...buckets.map(([limit]) => limit / 1e3)].slice(used[0]);
  const bars = /** @type {uPlot.Series.BarsPathBuilderFactory} */ (uPlot.paths.bars);
  const chart = new uPlot(
    {
      width: 300,
      height: 160,
      padding: [20, 28, 0, 28],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: [0, counts.length] }, y: { range: [0, Math.max(...counts)] } },
      axes: [
        {
          ...AXIS_STYLE,
          size: 26,
          space: 58,
          incrs: [1, 2, 3, 6],
          values: (_chart, splits) => splits.map((index) => formatDuration(edges[index])),
        },
        { show: false },
      ],
      series: [{}, { fill: COLOURS.ink, width: 0, points: { show: false }, paths: bars({ size: [0.9, Infinity] }) }],
      hooks: { draw: [labelBars] },
    },
    [counts.map((_, index) => index + 0.5), counts],
    byId("pauses"),
  );
  return () => {
    const width = byId("pauses").clientWidth;
    if (chart.width !== width) chart.setSize({ width, height: chart.height });
  };
}
