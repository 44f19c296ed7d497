// The rankers' verdicts and means: for the chosen searches, and segment by segment.

function rankersView(report, choice) {
  if (!report.tables.summary) return null;
  const { metric } = choice;
  const means = withBaseline(report, report.tables.summary, choice).sort(
    bestFirst("value", metric),
  );
  if (!means.length) return empty("No search of these days matches the choice.");
  const compared = leadsWithWinner(report, choice)
    ? []
    : chosenRows(report.tables.comparison, choice).sort(bestFirst("delta", metric));
  return [
    lead(scopeText(report, choice)),
    compared.length > 0 && [
      h("h3", `Against the baseline, ${report.baseline}`),
      table({
        id: "compared",
        caption: `Against ${report.baseline}`,
        columns: [rankerColumn(report, "name"), ...comparisonColumns(report, compared, metric)],
        rows: compared,
      }),
      footnote(comparisonNotes(compared, means, metric).join(" ")),
      h("h3", "Each ranker's own means"),
    ],
    standings(report, choice, means),
    pairsTable(report, choice),
  ];
}

/** Without a baseline of the user's choosing, the question is who is best. */
const leadsWithWinner = (report, choice) =>
  choice.ranker == null && (report.baseline == null || Boolean(report.about.leads_with_winner));

const bestFirst = (field, metric) =>
  byValue((row) => row[field], metric.direction === "lower" ? 1 : -1);

function standings(report, choice, means) {
  const otherMetric = (metric) => {
    const rows = chosenRows(report.tables.summary, { ...choice, metric, ranker: null });
    const value = (row) => rows.find(({ ranker }) => ranker === row.ranker)?.value;
    return numberColumn(metric.label, value, score, metric);
  };
  const hasPairs = chosenRows(report.tables.winners, { ...choice, ranker: null }).length > 0;
  const beats = hasPairs &&
    !isCoverage(choice.metric.name) && {
      label: "Beats",
      kind: "words",
      value: (row) => row.beats.join(", "),
      cell: ({ beats: names }) =>
        names.join().length > 40 ? counted(names.length, "ranker") : names.join(", ") || MISSING,
    };
  const others = report.metrics.filter((each) => each !== choice.metric).map(otherMetric);
  const own = meanColumns(report, means, choice.metric).filter(
    ({ kind }) => kind !== "plot" || !others.length,
  );
  return [
    table({
      id: "means",
      caption: "Means",
      columns: [rankerColumn(report, "name"), ...own, beats, ...others],
      rows: means,
    }),
    beats &&
      footnote(`A ranker beats those that it leads on ${choice.metric.label} beyond chance.`),
  ];
}

function pairsTable(report, choice) {
  const rows = chosenRows(report.tables.pairs, { ...choice, ranker: null }).filter(
    (row) => ofRanker(choice)(row) || row.baseline === choice.ranker,
  );
  const columns = [
    rankerColumn(report, "name"),
    rankerColumn(report, "words", "Against", "baseline"),
    ...comparisonColumns(report, rows, choice.metric),
  ];
  return (
    rows.length > 0 &&
    folded("pairs", "Every pair", table({ id: "pairs", caption: "Pairs", columns, rows }))
  );
}

const randomOrderOf = (report, row) =>
  report.tables.random_order?.find(
    (each) => each.ranker === row.ranker && each.metric === row.metric && inSegment(row)(each),
  );

const meanColumns = (report, rows, metric) => [
  numberColumn(metric.label, "value", score, metric),
  intervalColumn(report, score, metric),
  intervalPlot(rows, "value"),
  ...(rows.some((row) => randomOrderOf(report, row))
    ? [
        numberColumn(
          "In random order",
          (row) => randomOrderOf(report, row)?.random_value,
          score,
          metric,
        ),
      ]
    : []),
  numberColumn("Searches", "n_queries", count),
];

const comparisonColumns = (report, rows, metric) => [
  verdictColumn,
  numberColumn(metric.label, "value", score, metric),
  numberColumn("Baseline", "baseline_value", score, metric),
  numberColumn("Difference", "delta", signed, metric),
  intervalColumn(report, signed, metric),
  intervalPlot(rows, "delta"),
  numberColumn("p", "p_adjusted", pValue),
];

/** Explains whatever in the table would look like a mistake to a reader who checks it. */
function comparisonNotes(compared, means, metric) {
  const rows = compared.filter((row) => row.delta != null);
  const shown = (value) => Number(score(value, metric).replaceAll(",", ""));
  const differs = (value, ranker) =>
    score(value, metric) !== score(means.find((row) => row.ranker === ranker)?.value, metric);
  const shared =
    rows[0]?.design === "paired"
      ? "queries that both rankers answered"
      : "days on which both rankers ran";
  return [
    rows.some(
      (row) => differs(row.value, row.ranker) || differs(row.baseline_value, row.baseline),
    ) &&
      `A comparison uses only the ${shared}, and weighs each the same on both sides. So its means differ from each ranker's own.`,
    rows.some(
      (row) =>
        score(shown(row.value) - shown(row.baseline_value), metric) !== score(row.delta, metric),
    ) && "Figures are rounded one by one, so a difference can be off in its last digit.",
    ...distinct(compared.map((row) => row.reason)),
  ].filter(Boolean);
}

function segmentsView(report, choice) {
  const { metric } = choice;
  const isCompared = report.baseline != null && choice.ranker !== report.baseline;
  const rows = (report.tables[isCompared ? "comparison" : "summary"] ?? [])
    .filter(ofMetric(choice))
    .filter(ofRanker(choice))
    .filter((row) =>
      isOverall(choice) ? row.segment !== "all" : row.segment === choice.segment.segment,
    )
    .sort(
      byValue((row) => row[isCompared ? "delta" : "value"], metric.direction === "lower" ? -1 : 1),
    )
    .sort(byValue(verdictOrder));
  if (!rows.length) return null;
  const columns = [
    {
      label: "Segment",
      kind: "name",
      value: segmentLabel,
      cell: (row) => link(toQueries(report, row, isCompared), segmentLabel(row)),
    },
    report.rankers.length > 1 && rankerColumn(report),
    ...(isCompared ? comparisonColumns : meanColumns)(report, rows, metric),
  ];
  const subject = isCompared ? `${metric.label} against ${report.baseline}` : metric.label;
  return [
    lead([`${subject}, worst first`, coveredDays(report)].filter(Boolean).join(" · ")),
    table({ id: "segments", caption: "Segments", columns, rows }),
    footnote(
      ...distinct(rows.map((row) => row.reason && `${row.reason} `)),
      isCompared &&
        "Each verdict, p and interval allows for the number of comparisons within its segment. ",
      rows.some((row) => row.segment === "traffic_tier") &&
        "The traffic tiers are thirds of all traffic: head has the most frequent queries, and tail the rarest.",
    ),
  ];
}
