// The daily trend, with its bands, alerts and unsettled days.

const MOST_BANDS = 3;

function trendView(report, choice, jump) {
  if (report.about.undated || !report.trends.series.length) return null;
  const { metric } = choice;
  const series = withBaseline(report, report.trends.series, choice);
  if (!series.length) {
    return empty(
      choice.segment.segment === "traffic_tier"
        ? "Traffic tiers are worked out over the whole period, so they have no daily trend."
        : "This report has no daily figures for this choice.",
    );
  }
  const hasBand = series.length <= MOST_BANDS;
  const lines = series.map((each) => ({
    ...lineStyle(report, each.ranker),
    ranker: each.ranker,
    hasBand,
    points: pointsOf(report, each),
  }));
  const isDrawn = (iso) => lines.some((line) => line.points.has(iso));
  const unsettled = report.trends.unsettled.filter(isDrawn);
  const alerts = withBaseline(report, report.tables.alerts, choice)
    .filter((row) => !row.obstacle && row.ranker !== ALL_RANKERS)
    .map((row) => ({ ...row, day: row.query_date.slice(0, 10) }))
    .filter((alert) => isDrawn(alert.day));

  const title = `${metric.label} by day · ${segmentLabel(choice.segment)}`;
  const readout = (iso) => dayReadout(report, metric, lines, iso, alerts);
  return [
    lead(title),
    h(
      "p.legend",
      lines.map((line) => rankerName(report, line.ranker)),
      hasBand
        ? h("span", h("span.key.band"), report.intervalName)
        : h("span", "Choose one ranker to see its interval."),
      alerts.length > 0 && h("span", h("span.key.alert"), "Alert"),
      unsettled.length > 0 &&
        h("span", h("span.key.unsettled"), "Unsettled: labels are still arriving"),
    ),
    dayChart({ title, lines, alerts, unsettled, readout, write: fixed }),
    alertsTable(report, choice, jump),
  ];
}

function pointsOf(report, { day: days, value, ci_low, ci_high, n_queries }) {
  const point = (n) => ({
    value: value[n],
    ci_low: ci_low[n],
    ci_high: ci_high[n],
    n_queries: n_queries[n],
  });
  return new Map(days.map((number, n) => [report.trends.days[number], point(n)]));
}

function dayReadout(report, metric, lines, iso, alerts) {
  // Every line keeps its row, so that the page does not jump as the day changes.
  const rows = lines.map((line) => ({
    ranker: line.ranker,
    n_queries: 0,
    ...line.points.get(iso),
  }));
  const alertOf = (row) => alerts.find((alert) => alert.day === iso && alert.ranker === row.ranker);
  const columns = [
    rankerColumn(report, "name"),
    scoreColumn(metric.label, "value", metric),
    intervalColumn(report, score, metric),
    numberColumn("Searches", "n_queries", count),
    alerts.length > 0 && {
      label: "Alert",
      cell: (row) =>
        alertOf(row)
          ? h("span.badge.worse", `Expected ${score(alertOf(row).expected, metric)}`)
          : MISSING,
    },
  ];
  return [
    h(
      "h3",
      day(iso),
      report.trends.unsettled.includes(iso) &&
        h("span.muted", " · unsettled, and may still change"),
    ),
    table(`${metric.label} on ${day(iso)}`, columns.filter(Boolean), rows),
  ];
}
