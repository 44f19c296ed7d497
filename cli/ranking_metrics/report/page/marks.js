// The small drawings in tables and sentences: verdicts, rankers' swatches, intervals and bars.

const VERDICTS = {
  worse: "Worse",
  invalid: "Invalid",
  inconclusive: "No clear difference",
  better: "Better",
};

const verdictBadge = (verdict) =>
  verdict ? h(`span.badge.${verdict}`, VERDICTS[verdict]) : MISSING;
const verdictOrder = (row) => Object.keys(VERDICTS).indexOf(row.verdict);
const verdictColumn = {
  label: "Verdict",
  cell: (row) => verdictBadge(row.verdict),
  sort: verdictOrder,
};

function rankerName(report, ranker) {
  const { colour, dash } = lineStyle(report, ranker);
  const [on, off] = dash.length ? dash : [1, 0];
  const style = `background: repeating-linear-gradient(90deg, ${colour} 0 ${on}px, transparent 0 ${on + off}px)`;
  return h("span.ranker", h("span.swatch", { style }), h("bdi", ranker));
}

const rankerColumn = (report, kind) => ({
  label: "Ranker",
  kind,
  cell: (row) => rankerName(report, row.ranker),
  sort: (row) => row.ranker,
});

/** From a value to its place, in percent, on an axis that holds all of `values`. */
function axisOf(values) {
  const known = values.filter((value) => value != null);
  const low = known.reduce((a, b) => Math.min(a, b), Infinity);
  const high = known.reduce((a, b) => Math.max(a, b), -Infinity);
  return (value) => (high > low ? 3 + (94 * (value - low)) / (high - low) : 50);
}

const spanning = (from, to) => ({
  style: `left: ${Math.min(from, to)}%; width: ${Math.abs(to - from)}%`,
});

/** Each row's `field` as a dot on its interval. Differences are drawn against a line at zero. */
function intervalPlot(rows, field) {
  const isDifference = field === "delta";
  const place = axisOf([
    isDifference ? 0 : null,
    ...rows.flatMap((row) => [row[field], row.ci_low, row.ci_high]),
  ]);
  const cell = (row) =>
    row[field] != null &&
    h(
      `div.track.${row.verdict ?? "plain"}`,
      { "aria-hidden": "true" },
      isDifference && h("span.zero", { style: `left: ${place(0)}%` }),
      row.ci_low != null &&
        row.ci_high != null &&
        h("span.range", spanning(place(row.ci_low), place(row.ci_high))),
      h("span.dot", { style: `left: ${place(row[field])}%` }),
    );
  return { label: "", kind: "plot", cell };
}

/** Each row's `effect` on the metric as a bar from zero, coloured by whether it helps. */
function effectPlot(rows, effect, metric) {
  const place = axisOf([0, ...rows.map(effect)]);
  const cell = (row) =>
    h(
      `div.track.${merit(effect(row), metric) < 0 ? "worse" : "better"}`,
      { "aria-hidden": "true" },
      h("span.bar", spanning(place(0), place(effect(row)))),
      h("span.zero", { style: `left: ${place(0)}%` }),
    );
  return { label: "", kind: "plot", cell };
}
