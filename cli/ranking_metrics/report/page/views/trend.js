// The daily trend, with its bands, its alerts, and the days that are unsettled or were not checked.

const MOST_BANDS = 3;
const CAUSES = { quality: "Alert: results got worse", mix: "Alert: traffic shifted" };

function trendView(report, choice) {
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
    points: pointsOf(report, each, metric),
  }));
  const points = lines.flatMap((line) => [...line.points.values()]);
  const daysWhere = (holds) => distinct(points.filter(holds).map((point) => point.day));
  const alerts = points.filter((point) => point.alert && point.value != null);
  const shades = {
    unchecked: daysWhere((point) => point.isUnchecked && !point.isUnsettled),
    unsettled: daysWhere((point) => point.isUnsettled),
  };
  const starts = distinct(
    alerts.map(({ alert }) => alert.incident_start?.slice(0, 10)).filter(Boolean),
  );

  const title = `${metric.label} by day · ${segmentLabel(choice.segment)}`;
  const key = (name, text) => h("span", h(`span.key.${name}`), text);
  return [
    lead(title),
    h(
      "p.legend",
      lines.map((line) => rankerName(report, line.ranker)),
      hasBand
        ? key("band", report.intervalName)
        : h("span", "Choose one ranker to see its interval."),
      distinct(alerts.map(({ alert }) => alert.cause)).map((cause) => key(cause, CAUSES[cause])),
      starts.length > 0 && key("start", "First day of a drop"),
      shades.unchecked.length > 0 && key("unchecked", "Not checked for a drop"),
      shades.unsettled.length > 0 && key("unsettled", "Unsettled: labels are still arriving"),
    ),
    dayChart({
      title,
      lines,
      alerts,
      starts,
      shades,
      write: fixed,
      readout: (iso) => dayReadout(report, metric, lines, iso),
    }),
    incidentsTable(report, choice),
  ];
}

/** A series by day, from the text that the macro `_save_trends` packed. */
function pointsOf(report, series, metric) {
  const { alerts, unchecked } = report.tables;
  const ofSeries = (rows) => chosenRows(rows, { metric, ranker: series.ranker, segment: series });
  const drops = ofSeries(alerts).filter((row) => row.cause);
  const skipped = ofSeries(unchecked)[0]?.packed ?? "";
  const [first, last] = checkedDays(report);
  const isChecked = (day) =>
    day >= first && day <= last && !skipped.includes(day) && !report.trends.unsettled.includes(day);

  function point(record) {
    const [offset, searches, ...digits] = record.split("|");
    const [value, ci_low, ci_high] = digits.map((text) =>
      text ? text / 10 ** metric.decimals : null,
    );
    const day = toDay(toSeconds(report.about.first_day) + offset * SECONDS_A_DAY);
    return {
      day,
      ranker: series.ranker,
      value,
      ci_low,
      ci_high,
      n_queries: Number(searches),
      alert: drops.find((row) => row.query_date.startsWith(day)),
      isUnsettled: report.trends.unsettled.includes(day),
      isUnchecked: Boolean(alerts) && !isChecked(day),
    };
  }
  const points = series.packed.split(";").map(point);
  return new Map(points.sort(byValue((each) => each.day)).map((each) => [each.day, each]));
}

function dayReadout(report, metric, lines, iso) {
  // Every line keeps its row, so that the page does not jump as the day changes.
  const rows = lines.map(({ ranker, points }) => points.get(iso) ?? { ranker, n_queries: 0 });
  const check = ({ alert, isUnchecked, day }) =>
    alert
      ? `${alert.obstacle ? "" : `Expected ${score(alert.expected, metric)}. `}${alertCause(alert)}`
      : isUnchecked
        ? "Not checked"
        : day && "No drop";
  const columns = [
    rankerColumn(report, "name"),
    numberColumn(metric.label, "value", score, metric),
    intervalColumn(report, score, metric),
    numberColumn("Searches", "n_queries", count),
    report.tables.alerts && {
      label: "Check",
      kind: "words",
      value: check,
      cell: (row) => h(row.alert ? "span.alarm" : "span.muted", check(row)),
    },
  ].filter(Boolean);
  const whole = () => ({
    columns: [{ label: "Day", value: (row) => row.day }, ...columns],
    rows: lines.flatMap((line) => [...line.points.values()]),
  });
  return [
    h(
      "h3",
      day(iso),
      rows.some((row) => row.isUnsettled) && h("span.muted", " · unsettled, and may still change"),
    ),
    table({ id: "trend", caption: `${metric.label} by day`, columns, rows, whole }),
  ];
}
