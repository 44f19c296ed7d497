// Alerts: days that are worse than their history allows. Those of the newest settled day are open.

/** The table's rows name the last day that was checked. Without a row, the trend knows it. */
function newestSettledDay({ tables, trends }) {
  const end = tables.summary?.[0]?.window_end ?? "9999";
  const settled = trends.days.filter((each) => each <= end && !trends.unsettled.includes(each));
  // That is an earlier day if the newest is only partly loaded, as it is for the test no_drop.
  const open = tables.alerts.find((row) => row.is_newest);
  return (open?.query_date ?? tables.alerts[0]?.window_end)?.slice(0, 10) ?? settled.at(-1);
}

function alertCause(row) {
  const place =
    row.cause_value != null &&
    segmentLabel({ segment: row.cause_segment, segment_value: row.cause_value });
  if (row.cause === "mix")
    return place ? `Traffic shifted, most of all that of ${place}.` : "Traffic shifted.";
  return place ? `Results got worse, mostly on ${place}.` : "Results got worse.";
}

/** All searches include every segment, so that no alert hides behind a menu. Newest first. */
function chosenAlerts(rows = [], choice) {
  const found = isOverall(choice)
    ? rows.filter(ofMetric(choice)).filter(ofRanker(choice))
    : chosenRows(rows, choice);
  const name = (row) => `${row.segment === "all" ? 0 : 1} ${row.ranker} ${segmentLabel(row)}`;
  return found.sort(
    (a, b) => compareText(b.query_date, a.query_date) || compareText(name(a), name(b)),
  );
}

function alertSentence(report, row, jump) {
  const metric = metricOf(report, row);
  return [
    report.rankers.length > 1 && [h("b", row.ranker), " on "],
    jumpButton(report, row, "trend", jump),
    `: ${metric.label} was ${score(row.value, metric)}, where ${score(row.expected, metric)} was expected. `,
    alertCause(row),
  ];
}

function alertsTable(report, choice, jump) {
  const rows = chosenAlerts(report.tables.alerts, choice);
  if (!rows.length) return null;
  const { metric } = choice;
  const usual = (row) =>
    interval({ ci_low: row.expected_low, ci_high: row.expected_high }, score, metric);
  const columns = [
    {
      label: "Day",
      kind: "name",
      cell: (row) => day(row.query_date),
      sort: (row) => row.query_date,
    },
    report.rankers.length > 1 && rankerColumn(report),
    { label: "Segment", cell: (row) => jumpButton(report, row, "trend", jump), sort: segmentLabel },
    scoreColumn(metric.label, "value", metric),
    scoreColumn("Expected", "expected", metric),
    { label: "Usual range", kind: "number", cell: (row) => h("span.muted", usual(row)) },
    { label: "Cause", kind: "name", cell: (row) => h("span.muted", alertCause(row)) },
  ];
  return folded(
    `${counted(rows.length, "alert")} in these days`,
    browsableTable("Alerts", columns.filter(Boolean), rows),
  );
}
