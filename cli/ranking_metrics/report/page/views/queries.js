// The queries to read first: those that cost the most, and those that moved against the baseline.

function worstQueriesView(report, choice) {
  if (!report.tables.queries) return null;
  const rows = report.tables.queries.filter(ofRanker(choice)).sort((a, b) => b.lost - a.lost);
  if (!rows.length) return empty("No query is listed for this choice.");
  const metric = metricOf(report, rows[0]);
  const columns = [
    queryColumn(report, choice),
    report.rankers.length > 1 && rankerColumn(report),
    numberColumn("Searches", "n_queries", count),
    scoreColumn(metric.label, "value", metric),
    rows.some((row) => row.previous_value != null) &&
      scoreColumn("Period before", "previous_value", metric),
    numberColumn("No results", "zero_results_share", percent),
    numberColumn("Share of loss", "lost_share", percent),
  ];
  return [
    lead(
      `Where the most ${metric.label} is lost · `,
      ["all searches", coveredDays(report)].filter(Boolean).join(" · "),
    ),
    (metric !== choice.metric || !isOverall(choice)) &&
      notice(
        `The worst queries are found on ${metric.label} and over all searches, whichever metric and segment are chosen.`,
      ),
    browsableTable("Worst queries", columns.filter(Boolean), rows, (row) =>
      queryText(row.key_text),
    ),
    footnote(
      "A query's loss is its searches times its distance from a perfect score. The share is of its ranker's whole loss.",
    ),
  ];
}

function moversView(report, choice) {
  if (!report.tables.movers || report.baseline == null) return null;
  const { metric } = choice;
  const rows = report.tables.movers
    .filter(ofMetric(choice))
    .filter((row) => choice.ranker === report.baseline || ofRanker(choice)(row))
    .sort((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution));
  if (!rows.length)
    return empty(
      `No query is listed as having moved against ${report.baseline} on ${metric.label}.`,
    );
  const columns = [
    queryColumn(report, choice),
    rankerColumn(report),
    scoreColumn(metric.label, "value", metric),
    scoreColumn("Baseline", "baseline_value", metric),
    signedColumn("Difference", "delta", metric),
    signedColumn("Effect overall", "contribution", { decimals: metric.decimals + 1 }),
    effectPlot(rows, (row) => row.contribution, metric),
  ];
  return [
    lead(
      `The largest gains and losses against ${report.baseline} · ${scopeText(report, { ...choice, segment: ALL_SEARCHES })}`,
    ),
    !isOverall(choice) &&
      notice("The movers are found over all searches, whichever segment is chosen."),
    browsableTable("Movers", columns, rows, (row) => queryText(row.key_text)),
    footnote(
      "A query's effect is its difference times its share of the traffic. The extremes of many queries overstate their true change.",
    ),
  ];
}

const queryColumn = (report, choice) => ({
  label: "Query",
  kind: "name",
  sort: (row) => row.key_text,
  cell: (row) =>
    h(
      "button.inline.query",
      { "aria-haspopup": "dialog", onclick: () => openLists(report, choice, row) },
      h("bdi", queryText(row.key_text)),
    ),
});
