// Draws each [data-chart] with uPlot. The page already holds the same figures as a table.

const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3]];
const FONT = "12px system-ui, sans-serif";
const TICKS = {
  percent: (value) => `${+(value * 100).toFixed(1)}%`,
  hours: (value) => `${value} h`,
  days: (value) => `${value} d`,
};

/** A canvas cannot read a CSS variable, nor light-dark(), so an element resolves it. */
function colour(variable, className = "") {
  const probe = Object.assign(document.createElement("i"), { className });
  probe.style.color = `var(${variable})`;
  const resolved = getComputedStyle(document.body.appendChild(probe)).color;
  probe.remove();
  return resolved;
}

const dashOf = ({ look }, place) => (look === "dashed" ? DASHES[1] : DASHES[place % DASHES.length]);

function seriesOptions(series, place, chart) {
  const stroke = colour("--series", `series-${place}`);
  const points = { show: true, size: 6, fill: stroke, stroke };
  if (series.look === "dots") return { stroke, paths: () => null, points };
  if (series.look === "bars") {
    const paths = uPlot.paths.bars({ size: [0.65, 48], radius: 0.1 });
    return { stroke, fill: stroke, width: 0, alpha: place ? 0.6 : 0.85, paths, points: { show: false } };
  }
  // A value with gaps on both sides has no line to be seen by.
  const lone = series.values.flatMap((value, at, values) =>
    value !== null && (values[at - 1] ?? null) === null && (values[at + 1] ?? null) === null ? [at] : [],
  );
  const few = chart.labels.length <= (chart.xTitle === "Day" ? 7 : 45);
  const dash = dashOf(series, place).map((length) => length * uPlot.pxRatio);
  return { stroke, width: 2, dash, points: few ? points : { ...points, filter: lone } };
}

function valueRange(chart, least, most) {
  if (chart.unit === "score") return [0, 1];
  if (chart.unit === "kappa") return [Math.min(0, least - 0.05, chart.threshold ?? 0), 1];
  // An axis of thousandths of an hour or a day would read as nothing but zeros.
  const lowestTop = ["hours", "days"].includes(chart.unit) ? 0.4 : 0;
  const top = Math.max(most, chart.threshold ?? lowestTop) * 1.15 || (chart.unit === "percent" ? 0.1 : 1);
  return [0, chart.unit === "percent" ? Math.min(top, 1) : top];
}

function drawGuides(plot, chart, colours) {
  const { ctx, bbox } = plot;
  const scale = uPlot.pxRatio;
  const rule = (stroke, dash, from, to) => {
    Object.assign(ctx, { strokeStyle: stroke, lineWidth: scale });
    ctx.setLineDash(dash.map((length) => length * scale));
    ctx.beginPath();
    ctx.moveTo(...from);
    ctx.lineTo(...to);
    ctx.stroke();
  };
  ctx.save();
  Object.assign(ctx, { font: `${11 * scale}px system-ui, sans-serif`, textBaseline: "bottom" });
  let written = -Infinity;
  for (const [at, text] of Object.entries(chart.marks)) {
    const x = plot.valToPos(+at, "x", true);
    rule(colours.edge, [2, 3], [x, bbox.top], [x, bbox.top + bbox.height]);
    // A mark is written whole or not at all: "v2" alone would not say of which document.
    const half = ctx.measureText(text).width / 2;
    const middle = Math.min(Math.max(x, half), ctx.canvas.width - half);
    if (middle - half < written + 8 * scale || 2 * half > bbox.width) continue;
    Object.assign(ctx, { fillStyle: colours.muted, textAlign: "center" });
    ctx.fillText(text, middle, bbox.top - 2 * scale);
    written = middle + half;
  }
  if (chart.threshold !== null) {
    const y = plot.valToPos(chart.threshold, "y", true);
    rule(colours.bad, [6, 4], [bbox.left, y], [bbox.left + bbox.width, y]);
    Object.assign(ctx, { fillStyle: colours.bad, textAlign: "left" });
    ctx.fillText(`Threshold ${chart.threshold}`, bbox.left + 4 * scale, y - 3 * scale);
  }
  ctx.restore();
}

/** The legend gives the values under the pointer, or else the latest. */
function showValues(card, chart, pointed) {
  const latest = chart.labels.findLastIndex((_, at) => chart.series.some((s) => s.values[at] !== null));
  const at = pointed ?? (chart.isDistribution ? 0 : latest);
  const named = chart.xTitle === "Day" ? "" : `${chart.xTitle} `;
  card.querySelector("[data-x]").textContent = named + chart.labels[at];
  card.querySelector(".happened").textContent = chart.marks[at] ?? "";
  card.querySelectorAll(".legend b").forEach((b, place) => (b.textContent = chart.series[place].texts[at]));
}

function draw(card) {
  const chart = JSON.parse(card.querySelector("script").textContent);
  const place = card.querySelector(".plot");
  const colours = Object.fromEntries(["muted", "line", "edge", "bad"].map((c) => [c, colour(`--${c}`)]));
  const axis = { stroke: colours.muted, font: FONT, ticks: { show: false }, grid: { stroke: colours.line, width: 1 } };
  const whole = [1, 2, 5].flatMap((step) => [1, 10, 100, 1e3, 1e4, 1e5, 1e6].map((ten) => step * ten)).sort((a, b) => a - b);
  const size = () => ({ width: place.clientWidth, height: place.clientHeight });
  const plot = new uPlot(
    {
      ...size(),
      class: Object.keys(chart.links).length ? "linked" : null,
      padding: [18, 14, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      scales: {
        x: { time: false, range: [-0.5, chart.labels.length - 0.5] },
        y: { range: (_, least, most) => valueRange(chart, least, most) },
      },
      axes: [
        {
          ...axis,
          size: 26,
          space: chart.isDistribution ? 40 : 55,
          incrs: whole,
          grid: { show: false },
          values: (_, places) => places.map((at) => chart.labels[at] ?? ""),
        },
        {
          ...axis,
          size: 48,
          ...(chart.unit === "count" && { incrs: whole }),
          values: (_, values) => values.map(TICKS[chart.unit] ?? Intl.NumberFormat("en", { notation: "compact" }).format),
        },
      ],
      series: [{}, ...chart.series.map((series, at) => seriesOptions(series, at, chart))],
      hooks: {
        draw: [(self) => drawGuides(self, chart, colours)],
        setCursor: [({ cursor }) => showValues(card, chart, cursor.idx)],
      },
    },
    [chart.labels.map((_, at) => at), ...chart.series.map((series) => series.values)],
    place,
  );
  card.querySelectorAll(".legend svg").forEach((key, at) => {
    key.querySelector("line")?.setAttribute("stroke-dasharray", dashOf(chart.series[at], at).join(" "));
  });
  showValues(card, chart, null);
  plot.over.addEventListener("click", () => {
    const link = chart.links[plot.cursor.idx];
    if (link) location.assign(link);
  });
  const resizing = new ResizeObserver(() => plot.setSize(size()));
  resizing.observe(place);
  return () => {
    resizing.disconnect();
    plot.destroy();
  };
}

const drawAll = () => [...document.querySelectorAll("[data-chart]")].map(draw);

let erasers = drawAll();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  erasers.forEach((erase) => erase());
  erasers = drawAll();
});
