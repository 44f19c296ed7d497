// Lines over days, with a slider and a readout that do for the keyboard and a finger what a
// tooltip does for a mouse.

const CHART_FONT = `12px ${getComputedStyle(document.body).fontFamily}`;
const INK = {
  text: "#566176",
  grid: "#e9ecf2",
  zero: "#566176",
  quality: "#c62828",
  mix: "#6d28d9",
  unchecked: "#56617617",
  unsettled: "#e0a63a33",
};

/**
 * A line is {colour, dash, hasBand, points}, whose points map a day to {value, ci_low, ci_high}.
 * `alerts` are {day, value, alert}, and `starts` the days on which drops began. `shades` maps names
 * of INK to days. `readout` describes one day.
 */
function dayChart({
  title,
  lines,
  write,
  readout,
  alerts = [],
  starts = [],
  shades = {},
  fromZero = false,
  height = 300,
}) {
  const days = distinct(lines.flatMap((line) => [...line.points.keys()])).sort();
  const details = h("div.readout", readout(days.at(-1)));
  if (days.length === 1)
    return [footnote("There is only one day so far, so there is no line to draw."), details];

  const times = withGaps(days.map(toSeconds));
  const columns = lines.flatMap((line) =>
    ["value", "ci_low", "ci_high"].map((field) =>
      times.map((time) => line.points.get(toDay(time))?.[field] ?? null),
    ),
  );
  const canvas = h("div.chart", { role: "img", "aria-label": title, style: `height: ${height}px` });
  const slider = h("input", {
    type: "range",
    max: days.length - 1,
    value: days.length - 1,
    "aria-label": `Day of ${title}`,
    "aria-valuetext": day(days.at(-1)),
    oninput: () =>
      plot.setCursor({ left: plot.valToPos(toSeconds(days[slider.value]), "x"), top: 0 }),
  });

  function followCursor({ cursor }) {
    const shown = cursor.idx == null ? -1 : days.indexOf(toDay(times[cursor.idx]));
    if (shown < 0) return;
    slider.value = shown;
    slider.setAttribute("aria-valuetext", day(days[shown]));
    fill(details, readout(days[shown]));
  }

  const plot = new uPlot(
    {
      width: 600,
      height,
      padding: [12, 20, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      scales: {
        x: {
          time: false,
          range: () => [times[0] - SECONDS_A_DAY / 2, times.at(-1) + SECONDS_A_DAY / 2],
        },
        y: { range: () => valueRange(lines, fromZero) },
      },
      axes: [dayAxis(), valueAxis(write)],
      series: [{}, ...lines.flatMap(lineSeries)],
      bands: lines.flatMap((line, n) =>
        line.hasBand ? { series: [3 * n + 3, 3 * n + 2], fill: `${line.colour}22` } : [],
      ),
      hooks: {
        drawAxes: [
          (u) => shadeDays(u, shades),
          (u) => markStarts(u, starts),
          (u) => fromZero && drawZero(u),
        ],
        draw: [(u) => ringAlerts(u, alerts)],
        setCursor: [followCursor],
      },
    },
    [times, ...columns],
    canvas,
  );
  followWidth(plot, canvas);
  return [canvas, h("label.slider", h("span", "Day"), slider), details];
}

/** Adds an empty day after each gap, so that no line is drawn across days without data. */
const withGaps = (times) =>
  times.flatMap((time, n) =>
    times[n + 1] - time > SECONDS_A_DAY ? [time, time + SECONDS_A_DAY] : time,
  );

/** A line, and the two unseen edges of its band. A day without neighbours gets a dot. */
function lineSeries({ colour, dash }) {
  const lonely = (u, n) =>
    u.data[n].flatMap((_, at, all) => (all[at - 1] == null && all[at + 1] == null ? at : []));
  const edge = () => ({ stroke: "transparent", points: { show: false } });
  return [
    {
      stroke: colour,
      width: 2,
      dash,
      points: { show: false, filter: lonely, size: 6, fill: colour },
    },
    edge(),
    edge(),
  ];
}

/** Holds every value and the usual band. One very uncertain day may run off the chart. */
function valueRange(lines, fromZero) {
  const points = lines
    .flatMap((line) => [...line.points.values()])
    .filter((point) => point.value != null);
  const values = points.map((point) => point.value).concat(fromZero ? [0] : []);
  const edges = lines
    .filter((line) => line.hasBand)
    .flatMap((line) => [...line.points.values()].flatMap((point) => [point.ci_low, point.ci_high]))
    .filter((edge) => edge != null)
    .sort((a, b) => a - b);
  const outliers = Math.floor(edges.length / 50);
  if (edges.length) values.push(edges[outliers], edges.at(-1 - outliers));
  return values.length
    ? uPlot.rangeNum(Math.min(...values), Math.max(...values), 0.08, true)
    : [0, 1];
}

function dayAxis() {
  const label = (iso, step) =>
    step > 60 * SECONDS_A_DAY ? `${month(iso)} ${iso.slice(0, 4)}` : shortDay(iso);
  return {
    font: CHART_FONT,
    stroke: INK.text,
    size: 32,
    space: 70,
    grid: { show: false },
    ticks: { stroke: INK.grid, width: 1, size: 5 },
    incrs: [1, 2, 7, 14, 28, 56, 91, 182, 365, 3650, 36500, 365000].map(
      (days) => days * SECONDS_A_DAY,
    ),
    values: (_u, times, _axis, _space, step) => times.map((time) => label(toDay(time), step)),
  };
}

function valueAxis(write) {
  return {
    font: CHART_FONT,
    stroke: INK.text,
    space: 40,
    size: (_u, labels) => 12 + 7 * Math.max(4, ...(labels ?? []).map((label) => label.length)),
    grid: { stroke: INK.grid, width: 1 },
    ticks: { show: false },
    incrs: [...Array(22).keys()].flatMap((n) =>
      [1, 2, 5].map((digit) => Number(`${digit}e${n - 8}`)),
    ),
    values: (_u, values, _axis, _space, step) =>
      values.map((value) => write(value, Math.max(0, -Math.floor(Math.log10(step))))),
  };
}

const dayAt = (u, iso, offset = 0) =>
  Math.round(u.valToPos(toSeconds(iso) + offset * SECONDS_A_DAY, "x", true));

function shadeDays(u, shades) {
  u.ctx.save();
  for (const [ink, days] of Object.entries(shades)) {
    u.ctx.fillStyle = INK[ink];
    for (const iso of days) {
      const [left, right] = [dayAt(u, iso, -0.5), dayAt(u, iso, 0.5)];
      u.ctx.fillRect(left, u.bbox.top, right - left, u.bbox.height);
    }
  }
  u.ctx.restore();
}

function markStarts(u, days) {
  u.ctx.save();
  u.ctx.fillStyle = INK.text;
  for (const iso of days) {
    for (let y = 0; y < u.bbox.height; y += 8 * devicePixelRatio)
      u.ctx.fillRect(dayAt(u, iso), u.bbox.top + y, devicePixelRatio, 4 * devicePixelRatio);
  }
  u.ctx.restore();
}

function drawZero(u) {
  u.ctx.save();
  u.ctx.fillStyle = INK.zero;
  u.ctx.fillRect(u.bbox.left, Math.round(u.valToPos(0, "y", true)), u.bbox.width, devicePixelRatio);
  u.ctx.restore();
}

/** A ring where results got worse, and a square where traffic shifted. */
function ringAlerts(u, alerts) {
  const radius = 5 * devicePixelRatio;
  u.ctx.save();
  u.ctx.setLineDash([]);
  Object.assign(u.ctx, { fillStyle: "#fff", lineWidth: radius / 2 });
  for (const { day, value, alert } of alerts) {
    const [x, y] = [dayAt(u, day), u.valToPos(value, "y", true)];
    u.ctx.strokeStyle = INK[alert.cause];
    u.ctx.beginPath();
    u.ctx.roundRect(
      x - radius,
      y - radius,
      2 * radius,
      2 * radius,
      alert.cause === "mix" ? 0 : radius,
    );
    u.ctx.fill();
    u.ctx.stroke();
  }
  u.ctx.restore();
}

/** Keeps the plot as wide as its holder, and frees it once a new view has replaced that. */
function followWidth(plot, holder) {
  const observer = new ResizeObserver(() => {
    if (holder.isConnected) return plot.setSize({ width: holder.clientWidth, height: plot.height });
    observer.disconnect();
    plot.destroy();
  });
  observer.observe(holder);
}
