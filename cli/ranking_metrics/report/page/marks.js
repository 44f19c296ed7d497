// The small drawings in tables and sentences: verdicts, rankers' swatches, intervals and bars.

const VERDICTS = {
  worse: "Worse",
  invalid: "Invalid",
  inconclusive: "No clear difference",
  better: "Better",
};

const COVERAGE_VERDICTS = { ...VERDICTS, worse: "Fewer labels", better: "More labels" };

const badge = (tone, text) => h(`span.badge.${tone}`, text);
const verdictTone = (row) => (isCoverage(row.metric) ? "calm" : (row.verdict ?? "plain"));
const verdictWords = (row) => (isCoverage(row.metric) ? COVERAGE_VERDICTS : VERDICTS)[row.verdict];
const verdictBadge = (row) => (row.verdict ? badge(verdictTone(row), verdictWords(row)) : MISSING);
const verdictOrder = (row) => Object.keys(VERDICTS).indexOf(row.verdict);
const verdictColumn = {
  label: "Verdict",
  value: verdictOrder,
  cell: verdictBadge,
  fields: { Verdict: verdictWords },
};

function rankerName(report, ranker) {
  const { colour, dash } = lineStyle(report, ranker);
  const [on, off] = dash.length ? dash : [1, 0];
  const style = `background: repeating-linear-gradient(90deg, ${colour} 0 ${on}px, transparent 0 ${on + off}px)`;
  return h(
    "span.ranker",
    { style: `--letters: ${ranker.length}` },
    h("span.swatch", { style }),
    h("bdi", ranker),
  );
}

const rankerColumn = (report, kind = "words", label = "Ranker", field = "ranker") => ({
  label,
  kind,
  value: (row) => row[field],
  cell: (row) => rankerName(report, row[field]),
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

/** Each row's `field` as a dot on its interval. Differences are drawn against zero, and any `limit`. */
function intervalPlot(rows, field, limit = null) {
  const isDifference = field === "delta";
  const place = axisOf([
    isDifference ? 0 : null,
    limit,
    ...rows.flatMap((row) => [row[field], row.ci_low, row.ci_high]),
  ]);
  const cell = (row) =>
    row[field] != null &&
    h(
      `div.track.${verdictTone(row)}`,
      { "aria-hidden": "true" },
      isDifference && h("span.zero", { style: `left: ${place(0)}%` }),
      limit != null && h("span.limit", { style: `left: ${place(limit)}%` }),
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
