// Alerts: days that are worse than their history allows. The rows of one drop make an incident,
// which is open if no_drop fails on it. A row's `obstacle` says why it could not be checked.

const ALL_RANKERS = "(all)";

/** Newest first. `lead` is the row that speaks for one, on the chosen metric if that fell too. */
function incidents(report, choice) {
  const drops = (report.tables.alerts ?? []).filter((row) => row.cause);
  const isChosen = (row) =>
    ofMetric(choice)(row) &&
    ofRanker(choice)(row) &&
    (isOverall(choice) || inSegment(choice.segment)(row));
  return [...grouped(drops, (row) => row.incident ?? row).values()]
    .map((rows) => {
      const main = rows.find((row) => row.is_lead) ?? rows[0];
      const series = chosenRows(rows, {
        metric: choice.metric,
        ranker: main.ranker,
        segment: main,
      });
      const days = rows.map((row) => row.query_date).sort();
      return {
        rows,
        lead: series.sort(byValue((row) => row.query_date, -1))[0] ?? main,
        first: main.incident_start ?? days[0],
        last: days.at(-1),
        isOpen: rows.some((row) => row.is_newest),
        isChosen: rows.some(isChosen),
      };
    })
    .sort((a, b) => compareText(b.last, a.last) || compareText(b.first, a.first));
}

/** The first and last day that were looked at. A table without alerts has no row to say so. */
function checkedDays({ tables, about }) {
  const row = tables.alerts?.find((each) => each.window_start);
  const days = row ? [row.window_start, row.window_end] : (about.checked_days ?? []);
  return days.map((iso) => iso.slice(0, 10));
}

/** Where the chosen searches escape the check of the newest day, although the whole had one. */
function blindSpot(report, choice) {
  if (choice.segment.segment === "traffic_tier") return "Traffic tiers are not checked for drops.";
  const last = checkedDays(report)[1];
  const rankers = rankersOf(
    chosenRows(report.tables.unchecked, choice).filter(
      (row) => row.ranker !== ALL_RANKERS && row.packed.includes(last),
    ),
  );
  return (
    rankers.length > 0 &&
    `On ${shortDay(last)}, ${named(rankers)} had too few searches or too little history on ${segmentLabel(choice.segment)}.`
  );
}

function alertCallouts(report, choice) {
  if (!report.tables.alerts || report.about.undated) return null;
  const all = incidents(report, choice);
  const open = all.filter((each) => each.isOpen);
  const unchecked = report.tables.alerts.filter((row) => row.is_newest && !row.cause);
  const obstacles = (isChosen) =>
    unchecked.filter((row) => ofMetric(choice)(row) === isChosen).map((row) => row.obstacle);
  const spot = !obstacles(true).length && blindSpot(report, choice);
  const notChecked = [spot, ...obstacles(true)].filter(Boolean);
  const earlier = all.filter((each) => each.isChosen).length;
  const sentences = (isChosen) =>
    open.filter((each) => each.isChosen === isChosen).map((each) => incidentSentence(report, each));
  return [
    open.length > 0 &&
      callout(
        "worse",
        counted(open.length, "open alert"),
        sentences(true).length ? sentences(true) : ["None is for this metric, ranker and segment."],
        sentences(false),
      ),
    (spot || unchecked.length > 0) &&
      callout(
        "invalid",
        "Not checked for a drop",
        ...(notChecked.length ? [notChecked, obstacles(false)] : [obstacles(false)]),
      ),
    open.length + unchecked.length === 0 &&
      callout("calm", "No open alert", [
        [
          `No drop was found ${spot ? "elsewhere " : ""}on the newest full day. `,
          earlier > 0 && link({ at: "trend" }, counted(earlier, "earlier alert")),
        ],
      ]),
  ];
}

const causePlace = (row) =>
  row.cause_value != null &&
  segmentLabel({ segment: row.cause_segment, segment_value: row.cause_value });

function alertCause(row) {
  if (row.obstacle) return row.obstacle;
  const place = causePlace(row);
  if (row.cause === "mix")
    return place ? `Traffic shifted, most of all that of ${place}.` : "Traffic shifted.";
  const news = isCoverage(row.metric) ? "Fewer results have a label" : "Results got worse";
  return place ? `${news}, mostly on ${place}.` : `${news}.`;
}

/** To the worst queries of the segment value that is to blame, or to the one query that is. */
function incidentLink(report, row, text) {
  const blamed = { segment: row.cause_segment, segment_value: row.cause_value };
  const isNarrower = row.segment === "all" && report.segments.some(inSegment(blamed));
  const changes = toQueries(report, isNarrower ? { ...row, ...blamed } : row, false);
  return link(
    { ...changes, "queries.find": blamed.segment === "query_key" ? row.cause_value : null },
    text,
  );
}

const alertSubject = (report, row) =>
  report.rankers.length > 1
    ? `${row.ranker === ALL_RANKERS ? "All rankers" : row.ranker} on ${segmentLabel(row)}`
    : capital(segmentLabel(row));

function incidentSentence(report, { lead: row, first }) {
  if (row.obstacle) return row.obstacle;
  const metric = metricOf(report, row);
  return [
    h("b", alertSubject(report, row)),
    `, since ${shortDay(first)}: ${metric.label} was ${score(row.value, metric)} on ${shortDay(row.query_date)}, `,
    `where ${score(row.expected, metric)} was expected. ${alertCause(row)} `,
    report.tables.queries && incidentLink(report, row, "See its queries"),
  ];
}

function incidentsTable(report, choice) {
  const rows = incidents(report, choice)
    .filter((each) => each.isChosen)
    .map(({ lead, first, last, isOpen }) => ({ ...lead, first, last, isOpen }));
  if (!rows.length) return null;
  const figure = (label, field) => ({
    ...numberColumn(label, field),
    cell: (row) => score(row[field], metricOf(report, row)),
  });
  const columns = [
    {
      label: "Where",
      kind: "name",
      value: (row) => alertSubject(report, row),
      cell: (row) => incidentLink(report, row, alertSubject(report, row)),
    },
    {
      label: "Days",
      value: (row) => row.first,
      fields: { "First day": (row) => row.first, "Last day": (row) => row.last },
      cell: (row) => [period(row.first, row.last), " ", row.isOpen && badge("worse", "Open")],
    },
    { label: "Metric", value: (row) => metricOf(report, row).label },
    figure("Value", "value"),
    figure("Expected", "expected"),
    { label: "Cause", kind: "words", value: alertCause },
  ];
  return [
    h("h3", "Alerts"),
    table({ id: "alerts", caption: "Alerts", columns, rows }),
    footnote(
      "The end of an alert need not be a recovery: a drop that lasts becomes the expected level.",
    ),
  ];
}
