// All the rankers at once, for a report that has every pair of them.

function leaderboardView(report, choice) {
  if (!report.tables.pairs) return null;
  const { metric } = choice;
  const everyone = { ...choice, ranker: null };
  const standings = chosenRows(report.tables.summary, everyone);
  if (!standings.length) return null;
  const metricColumn = (each) => {
    const means = chosenRows(report.tables.summary, { ...everyone, metric: each });
    const cell = (row) => score(means.find((mean) => mean.ranker === row.ranker)?.value, each);
    return { label: each.label, kind: "number", cell };
  };
  const columns = [
    rankerColumn(report, "name"),
    metricColumn(metric),
    intervalColumn(report, score, metric),
    ...report.metrics.filter((each) => each !== metric).map(metricColumn),
    { label: "Beats", cell: (row) => row.beats.join(", ") || MISSING },
  ];
  const pairs = chosenRows(report.tables.pairs, everyone).filter(
    (row) => ofRanker(choice)(row) || row.baseline === choice.ranker,
  );
  const pairColumns = [
    rankerColumn(report, "name"),
    { label: "Against", cell: (row) => rankerName(report, row.baseline), sort: (row) => row.baseline },
    ...comparisonColumns(report, pairs, metric),
  ];
  const scope = scopeText(report, choice);
  return [
    lead(`Best first · ${scope}`),
    h("div.sortable", table(`Leaderboard: ${scope}`, columns, standings)),
    footnote(`A ranker beats those that it leads on ${metric.label} beyond chance.`),
    folded("Every pair", browsableTable(`Pairs: ${scope}`, pairColumns, pairs)),
  ];
}

/** The headline, unless the reader has asked about one ranker or about a baseline. */
function winnerAnswer(report, choice) {
  if (choice.ranker != null || report.about.has_chosen_baseline) return null;
  const sentence = chosenRows(report.tables.winners, choice)[0]?.sentence;
  if (!sentence) return null;
  const { metric } = choice;
  const [first, second] = chosenRows(report.tables.summary, choice);
  const figure = (row) => `${row.ranker} scores ${score(row.value, metric)}`;
  const detail = `${figure(first)} (${report.intervalName.toLowerCase()}: ${interval(first, score, metric)}), and ${figure(second)}.`;
  return { headline: sentence, detail };
}
