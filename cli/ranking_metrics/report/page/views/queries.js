// The queries to read first: those that moved against the baseline, and those that cost the most.

/** The changes that lead from a row of any table to the queries behind it. */
function toQueries(report, row, againstBaseline) {
  const at = [againstBaseline && "movers", "queries"].find((name) => report.tables[name]);
  const fresh = at && { [`${at}.find`]: null, [`${at}.sort`]: null };
  return { ...toRow(report, row), ...fresh, at: at ?? "answer" };
}

function moversView(report, choice) {
  if (!report.tables.movers || report.baseline == null) return null;
  const { metric } = choice;
  const ranker = choice.ranker === report.baseline ? null : choice.ranker;
  const rows = chosenRows(report.tables.movers, { ...choice, ranker });
  if (!rows.length)
    return empty(`No query is listed as having moved against ${report.baseline} for this choice.`);
  const columns = [
    numberColumn(metric.label, "value", score, metric),
    numberColumn("Baseline", "baseline_value", score, metric),
    numberColumn("Difference", "delta", signed, metric),
    numberColumn("Effect", "contribution", signed, { decimals: metric.decimals + 1 }),
    effectPlot(rows, (row) => row.contribution, metric),
  ];
  return [
    lead(
      `The largest losses against ${report.baseline}, and then the gains · ${queryScope(report, choice)}`,
    ),
    queryTable(
      report,
      "movers",
      "Movers",
      columns,
      rows,
      metric.direction === "lower" ? "-Effect" : "Effect",
    ),
    footnote(
      "A query's effect is its difference times its share of the traffic. Sort by it again for the largest gains. " +
        "The extremes of many queries overstate their true change.",
    ),
  ];
}

function worstQueriesView(report, choice) {
  const { about } = report;
  if (about.is_feed && about.with_queries)
    return empty(
      "Each list has an id of its own, as in a feed, so there are no queries to rank. To group lists by what was asked, or by user or page, map the role query_key.",
    );
  if (!report.tables.queries) return null;
  const { metric } = choice;
  const rows = chosenRows(report.tables.queries, choice);
  if (!rows.length) return empty("No query is listed for this choice.");
  const has = (isTelling) => rows.some(isTelling);
  const columns = [
    has((row) => row.n_queries > 1) && numberColumn("Searches", "n_queries", count),
    numberColumn(metric.label, "value", score, metric),
    has((row) => row.recent_value !== row.value) &&
      numberColumn(`Last ${recentDays(report)}`, "recent_value", score, metric),
    has((row) => row.previous_value != null) &&
      numberColumn("Period before", "previous_value", score, metric),
    has((row) => row.zero_results_share > 0) &&
      numberColumn("No results", "zero_results_share", percent),
    numberColumn("Share of loss", "lost_share", percent),
  ];
  const deepest = Math.max(...rows.map((row) => row.place));
  return [
    lead(`Where the most is lost · ${queryScope(report, choice)}`),
    queryTable(report, "queries", "Worst queries", columns, rows, "-Share of loss"),
    footnote(
      "A query's loss is its searches times its distance from the best score that it could have had, or from its ranker's mean if the metric has no best. ",
      `The share is of its ranker's whole loss. For this choice the report holds up to ${counted(deepest, "query", "queries")} of each ranker.`,
    ),
  ];
}

const recentDays = ({ about }) => counted(about.recent_days.length, "day");

const queryScope = (report, choice) =>
  scopeText(report, choice, !report.about.undated && period(...report.about.query_days));

/** Only a row whose lists are in the report opens. */
function queryTable(report, id, caption, columns, rows, sortedBy) {
  const words = (row) => queryWords(report, row.key_text);
  const opens = (row) => examplesOf(report, row).some((list) => list.ranker === row.ranker);
  const query = {
    label: "Query",
    kind: "name",
    value: words,
    fields: { ...(report.queryTexts.size > 0 && { Id: (row) => row.key_text }), Query: words },
    cell: (row) =>
      h(
        "span.query",
        opens(row)
          ? link({ query: row.key_text, of: row.ranker, from: id }, h("bdi", words(row)))
          : h("bdi", words(row)),
      ),
  };
  const why = report.about.has_inputs
    ? "their rows have left the log, or the report had no room for them"
    : "the raw results could not be found";
  return [
    table({
      id,
      caption,
      columns: [query, report.rankers.length > 1 && rankerColumn(report), ...columns],
      rows,
      sortedBy,
      searched: (row) => `${row.key_text} ${words(row)}`,
    }),
    !rows.every(opens) &&
      footnote(`A query that is no link has no result lists here, because ${why}.`),
  ];
}

const queryWords = (report, key) => report.queryTexts.get(key) ?? queryText(key);
