// Why the metric moved: the newest days against those before, split into quality and mix.

function changesView(report, choice) {
  if (!report.tables.changes || report.about.undated) return null;
  const { metric } = choice;
  const moved = chosenRows(report.tables.changes, choice)
    .filter((row) => row.delta != null)
    .map((row) => (hasUnlikePeriods(row) ? { ...row, verdict: null } : row))
    .sort((a, b) => merit(a.delta - b.delta, metric));
  if (choice.segment.segment === "traffic_tier")
    return empty(
      "Traffic tiers are worked out over the whole period, so they are not followed in time.",
    );
  if (!moved.length)
    return empty("There are not two periods with scores to compare for this choice.");

  const columns = [
    rankerColumn(report, "name"),
    verdictColumn,
    numberColumn("Before", "value_before", score, metric),
    numberColumn("After", "value_after", score, metric),
    numberColumn("Change", "delta", signed, metric),
    intervalColumn(report, signed, metric),
    intervalPlot(moved, "delta"),
  ];
  const told = moved.map((row) => explanation(report, choice, row)).filter(Boolean);
  return [
    lead(`${metric.label} · ${segmentLabel(choice.segment)} · ${changePeriods(moved[0])}`),
    h("div.causes", fewFirst("causes", told)),
    table({ id: "changes", caption: "Changes", columns, rows: moved }),
    breakdown(
      report,
      choice,
      moved.map((row) => row.ranker),
    ),
  ];
}

const changePeriods = (row) =>
  `${period(row.after_start, row.after_end)} against ${period(row.before_start, row.before_end)}`;

/** One day against a week mostly shows how weekdays differ. */
const hasUnlikePeriods = ({ before_days: before, after_days: after }) =>
  Math.max(before, after) > 1.5 * Math.min(before, after);

const MOVEMENTS = { better: "got better", worse: "got worse" };
const COVERAGE_MOVEMENTS = { better: "gained labels", worse: "lost labels" };
const movement = (row) => (isCoverage(row.metric) ? COVERAGE_MOVEMENTS : MOVEMENTS)[row.verdict];

/** The parts of one ranker's overall change, the largest first. */
const partsOf = (report, choice, ranker) =>
  report.tables.changes
    .filter((row) => ofMetric(choice)(row) && row.ranker === ranker && row.segment !== "all")
    .filter((row) => !(report.about.is_feed && row.segment === "query_key"))
    .sort(byValue((row) => Math.abs(totalEffect(row)), -1));

const totalEffect = (row) => (row.quality_effect ?? 0) + (row.mix_effect ?? 0);

function explanation(report, choice, row) {
  const { metric } = choice;
  const subject = h("b", report.rankers.length > 1 ? row.ranker : metric.label);
  if (hasUnlikePeriods(row)) {
    const lengths = `${counted(row.after_days, "day")} against ${count(row.before_days)}`;
    return [subject, ` has ${lengths}, which is no fair comparison.`];
  }
  if (!movement(row) || !isOverall(choice)) return null;
  const cause = partsOf(report, choice, row.ranker).find((part) => part.cause);
  const opening = [subject, ` ${movement(row)} (${signed(row.delta, metric)})`];
  // An older table does not say.
  if (!cause)
    return [
      opening,
      ".",
      "cause" in row && " No one segment value or shift of traffic explains most of it.",
    ];
  const place =
    cause.segment === "query_key"
      ? segmentLabel(cause)
      : link(toQueries(report, cause, false), segmentLabel(cause));
  return cause.cause === "mix"
    ? [
        opening,
        " mostly because traffic shifted: ",
        place,
        ` went from ${percent(cause.share_before)} to ${percent(cause.share_after)} of searches.`,
      ]
    : [
        opening,
        " mostly on ",
        place,
        `, which went from ${score(cause.value_before, metric)} to ${score(cause.value_after, metric)}.`,
      ];
}

/** One ranker's overall change, over the values of one segment. It opens on the cause of the worst. */
function breakdown(report, choice, rankers) {
  const ranker = rankers.find((name) => name === stateOf("changes.of")) ?? rankers[0];
  const parts = partsOf(report, choice, ranker);
  const segments = isOverall(choice)
    ? distinct(parts.map((row) => row.segment))
    : [choice.segment.segment];
  const likeliest =
    parts.find((row) => row.cause) ?? parts.find((row) => row.segment !== "query_key");
  const segment = [stateOf("changes.by"), likeliest?.segment, ...segments].find((name) =>
    segments.includes(name),
  );
  const rows = parts.filter((row) => row.segment === segment).sort(byValue((row) => row.cause));
  if (!rows.length) return null;

  const { metric } = choice;
  const fromTo = (label, field, write) => ({
    label,
    kind: "number",
    cell: (row) =>
      `${write(row[`${field}_before`], metric)} → ${write(row[`${field}_after`], metric)}`,
    fields: {
      [`${label} before`]: (row) => row[`${field}_before`],
      [`${label} after`]: (row) => row[`${field}_after`],
    },
  });
  const name = (row) =>
    segment === "query_key" ? queryWords(report, row.segment_value) : row.segment_value;
  const columns = [
    {
      label: capital(segmentName(segment)),
      kind: "name",
      value: name,
      cell: (row) => h("bdi", name(row)),
    },
    fromTo(metric.label, "value", score),
    fromTo("Share of searches", "share", percent),
    numberColumn("From quality", "quality_effect", signed, metric),
    numberColumn("From mix", "mix_effect", signed, metric),
    effectPlot(rows, totalEffect, metric),
  ];
  return [
    h(
      "div.subheading",
      h("h3", "What made the overall change"),
      menu(
        "Change of",
        rankers.map((each) => ({
          label: each,
          isChosen: each === ranker,
          changes: { "changes.of": each, "changes.by": null },
        })),
      ),
      menu(
        "Split by",
        segments.map((each) => ({
          label: segmentName(each),
          isChosen: each === segment,
          changes: { "changes.by": each },
        })),
      ),
    ),
    table({ id: "parts", caption: `Change by ${segmentName(segment)}`, columns, rows }),
    footnote(
      "Quality is what a row added by scoring differently. Mix is what it added by being searched more or less often. " +
        "Together, over all rows, they make the change for all searches.",
    ),
  ];
}
