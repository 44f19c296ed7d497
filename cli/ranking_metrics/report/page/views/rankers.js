// The rankers' means and verdicts: for the chosen searches, and segment by segment.

function rankersView(report, choice) {
  const { metric } = choice;
  const means = withBaseline(report, report.tables.summary, choice).sort(
    bestFirst("value", metric),
  );
  const compared = chosenRows(report.tables.comparison, choice).sort(bestFirst("delta", metric));
  if (!means.length)
    return report.tables.summary && empty("No search of these days matches the choice.");
  const scope = scopeText(report, choice);
  const ownMeans = table(
    `Means: ${scope}`,
    [rankerColumn(report, "name"), ...meanColumns(report, means, metric)],
    means,
  );
  if (!compared.length) return [lead(scope), ownMeans];

  const columns = [rankerColumn(report, "name"), ...comparisonColumns(report, compared, metric)];
  return [
    lead(`Against the baseline, ${report.baseline} · ${scope}`),
    table(`Against ${report.baseline}: ${scope}`, columns, compared),
    comparisonNotes(report, compared, means, metric).map((text) => footnote(text)),
    folded("Each ranker's own mean", ownMeans),
  ];
}

const bestFirst = (field, metric) => (a, b) =>
  (a[field] == null) - (b[field] == null) || merit(b[field] - a[field], metric);

const meanColumns = (report, rows, metric) => [
  scoreColumn(metric.label, "value", metric),
  intervalColumn(report, score, metric),
  intervalPlot(rows, "value"),
  numberColumn("Searches", "n_queries", count),
];

const comparisonColumns = (report, rows, metric) => [
  verdictColumn,
  scoreColumn(metric.label, "value", metric),
  scoreColumn("Baseline", "baseline_value", metric),
  signedColumn("Difference", "delta", metric),
  intervalColumn(report, signed, metric),
  intervalPlot(rows, "delta"),
  numberColumn("p", "p_adjusted", pValue),
];

/** Explains whatever in the table would look like a mistake to a reader who checks it. */
function comparisonNotes(report, compared, means, metric) {
  const rows = compared.filter((row) => row.delta != null);
  const shown = (value) => Number(score(value, metric).replaceAll(",", "").replace("−", "-"));
  const ownMean = (ranker) => means.find((row) => row.ranker === ranker)?.value;
  const differs = (value, ranker) => score(value, metric) !== score(ownMean(ranker), metric);
  const notes = [];
  if (
    rows.some((row) => differs(row.value, row.ranker) || differs(row.baseline_value, row.baseline))
  ) {
    notes.push(
      `${
        rows[0].design === "paired"
          ? "A comparison uses only the queries that both rankers answered, and weighs each the same on both sides."
          : "A comparison uses only the days on which both rankers ran, and weighs each the same on both sides."
      } So its means differ from each ranker's own mean.`,
    );
  }
  if (
    rows.some(
      (row) =>
        score(shown(row.value) - shown(row.baseline_value), metric) !== score(row.delta, metric),
    )
  ) {
    notes.push("Figures are rounded one by one, so a difference can be off in its last digit.");
  }
  return [...notes, ...distinct(compared.map((row) => row.reason).filter(Boolean))];
}

/** Sets the controls to the segment of `row`, and to its ranker and metric. */
function jumpButton(report, row, section, jump, label = segmentLabel(row)) {
  const segment = report.segments.find(inSegment(row)) ?? ALL_SEARCHES;
  const metric = metricOf(report, row);
  if (!report.metrics.includes(metric) || !inSegment(segment)(row)) return label;
  const canChoose = report.rankers.length > 1 && report.rankers.includes(row.ranker);
  const changes = { metric, segment, ranker: canChoose ? row.ranker : null };
  return h("button.inline", { onclick: () => jump(changes, section) }, label);
}

function segmentsView(report, choice, jump) {
  const { metric } = choice;
  const isCompared = report.baseline != null && choice.ranker !== report.baseline;
  const rows = (report.tables[isCompared ? "comparison" : "summary"] ?? [])
    .filter(ofMetric(choice))
    .filter(ofRanker(choice))
    .filter((row) =>
      isOverall(choice) ? row.segment !== "all" : row.segment === choice.segment.segment,
    );
  if (!rows.length) return null;
  const field = isCompared ? "delta" : "value";
  rows.sort(
    (a, b) =>
      verdictOrder(a) - verdictOrder(b) ||
      (a[field] == null) - (b[field] == null) ||
      merit(a[field] - b[field], metric),
  );
  const columns = [
    {
      label: "Segment",
      kind: "name",
      cell: (row) => jumpButton(report, row, "answer", jump),
      sort: segmentLabel,
    },
    report.rankers.length > 1 && rankerColumn(report),
    ...(isCompared ? comparisonColumns : meanColumns)(report, rows, metric),
  ];
  const subject = isCompared ? `${metric.label} against ${report.baseline}` : metric.label;
  return [
    lead([`${subject}, worst first`, coveredDays(report)].filter(Boolean).join(" · ")),
    browsableTable(`${subject} by segment`, columns.filter(Boolean), rows),
    isCompared &&
      footnote(
        "Each verdict, p and interval allows for the number of comparisons within its segment.",
      ),
    rows.some((row) => row.segment === "traffic_tier") &&
      footnote(
        "The traffic tiers are thirds of all traffic: head has the most frequent queries, and tail the rarest.",
      ),
  ];
}
