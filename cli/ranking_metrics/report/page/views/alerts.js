// Alerts: days that are worse than their history allows. Those that no_drop fails on are open.
// A row with an `obstacle` could not be checked, and that sentence says why.

const ALL_RANKERS = "(all)";

function alertCallouts(report, choice, jump) {
  if (!report.tables.alerts || report.about.undated) return null;
  const newest = report.tables.alerts.filter((row) => row.is_newest);
  if (!newest.length) {
    const earlier = chosenAlerts(report.tables.alerts, choice).length;
    const sentences = [
      "No drop was found on the newest full day. ",
      earlier > 0 && link("trend", counted(earlier, "earlier alert")),
    ];
    return callout("calm", "No open alert", [sentences]);
  }
  const open = newest.filter((row) => row.cause);
  const unchecked = newest.filter((row) => !row.cause).map((row) => row.obstacle);
  return [
    open.length > 0 && openAlerts(report, choice, open, jump),
    unchecked.length > 0 && callout("invalid", "Not checked for a drop", unchecked),
  ];
}

function openAlerts(report, choice, open, jump) {
  // One drop raises many alerts. A ranker's overall one speaks for its segments and for all rankers.
  const here = chosenAlerts(open, choice);
  const overall = here.filter((row) => row.segment === "all" && row.ranker !== ALL_RANKERS);
  const speaksFor = (row) => (each) => [each.ranker, ALL_RANKERS].includes(row.ranker);
  const leading = here.filter((row) => overall.includes(row) || !overall.some(speaksFor(row)));
  const item = (row) => row.obstacle ?? alertSentence(report, row, jump);
  const days = distinct(open.map((row) => row.query_date)).sort();
  const lesser = distinct([...here, ...open]).filter((row) => !leading.includes(row));
  return callout(
    "worse",
    `${counted(open.length, "open alert")} on ${listed(days.map(shortDay))}`,
    leading.length ? leading.map(item) : ["None is for this metric, ranker and segment."],
    lesser.map(item),
  );
}

function alertCause(row) {
  if (row.obstacle) return row.obstacle;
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
  return found
    .filter((row) => row.cause)
    .sort((a, b) => compareText(b.query_date, a.query_date) || compareText(name(a), name(b)));
}

function alertSentence(report, row, jump) {
  const metric = metricOf(report, row);
  return [
    report.rankers.length > 1 && [h("b", row.ranker === ALL_RANKERS ? "All rankers" : row.ranker), " on "],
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
