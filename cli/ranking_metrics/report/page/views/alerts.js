// Alerts: days that are worse than their history allows. Those of the newest settled day are open.

const ALERT_CAUSES = { mix: "the mix of searches changed", quality: "the results got worse" };

function newestSettledDay(report) {
  const end = report.tables.summary?.[0]?.window_end.slice(0, 10) ?? "9999";
  const settled = report.trends.days.filter((each) => each <= end && !report.trends.unsettled.includes(each));
  return [...settled, ...report.tables.alerts.map((row) => row.query_date.slice(0, 10))].sort().at(-1);
}

/** All searches include every segment, so that no alert hides behind a menu. */
const chosenAlerts = (rows = [], choice) =>
  isOverall(choice) ? rows.filter(ofMetric(choice)).filter(ofRanker(choice)) : chosenRows(rows, choice);

function alertSentence(report, row, jump) {
  const metric = metricNamed(report, row.metric) ?? { label: row.metric, decimals: 3 };
  return [
    report.rankers.length > 1 && [h("b", row.ranker), " on "],
    jumpButton(report, row, "trend", jump),
    `: ${metric.label} was ${score(row.value, metric)}, where ${score(row.expected, metric)} was expected`,
    row.cause in ALERT_CAUSES ? `; ${ALERT_CAUSES[row.cause]}.` : ".",
  ];
}

function alertsTable(report, choice, jump) {
  const rows = chosenAlerts(report.tables.alerts, choice);
  if (!rows.length) return null;
  const { metric } = choice;
  const usual = (row) => interval({ ci_low: row.expected_low, ci_high: row.expected_high }, score, metric);
  const columns = [
    { label: "Day", kind: "name", cell: (row) => day(row.query_date), sort: (row) => row.query_date },
    report.rankers.length > 1 && rankerColumn(report),
    { label: "Segment", cell: (row) => jumpButton(report, row, "trend", jump), sort: segmentLabel },
    scoreColumn(metric.label, "value", metric),
    scoreColumn("Expected", "expected", metric),
    { label: "Usual range", kind: "number", cell: (row) => h("span.muted", usual(row)) },
    { label: "Cause", cell: (row) => capital(ALERT_CAUSES[row.cause] ?? MISSING) },
  ];
  return folded(`${counted(rows.length, "alert")} in these days`, browsableTable("Alerts", columns.filter(Boolean), rows));
}
