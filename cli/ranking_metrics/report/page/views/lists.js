// The open query: a result list of each ranker, side by side, with its labels and what it missed.

const TOP = 10;
const LIST_STATUSES = {
  unjudged: "This query has no labels.",
  no_results: "Nothing was shown.",
  no_relevant: "No relevant document is known.",
};

/**
 * A list of each ranker for a row of the movers or the worst queries, those that it compares first.
 * It takes the lists that `_example_ctes` chose for it. A mover gets none that contradict it.
 * A query that has lately fallen starts with one more list, which shows the fall.
 */
function examplesOf(report, row) {
  const scoreOf = (list) => list?.[metricOf(report, row).column];
  const lists = report.lists.get(listsKey(row)) ?? [];
  function nearest(ranker, mean, otherMean) {
    const away = (list, from) => Math.abs(scoreOf(list) - from);
    const misleads = (list) => otherMean != null && away(list, otherMean) <= away(list, mean);
    return lists
      .filter((list) => list.ranker === ranker && scoreOf(list) != null)
      .sort((a, b) => misleads(a) - misleads(b) || away(a, mean) - away(b, mean))[0];
  }
  const own = nearest(row.ranker, row.value, row.baseline_value ?? row.best_value);
  const base = nearest(row.baseline, row.baseline_value, row.value);
  if (!own || (row.baseline != null && !((scoreOf(own) - scoreOf(base)) * row.delta > 0)))
    return [];
  const others = report.rankers
    .filter((ranker) => ranker !== row.ranker && ranker !== row.baseline)
    .map((ranker) => lists.filter((list) => list.ranker === ranker))
    .map((found) => found.sort(byValue((list) => list.oddness))[0]);
  const fallen = row.fallen_value != null && nearest(row.ranker, row.fallen_value, row.value);
  return distinct([fallen, own, base, ...others].filter(Boolean));
}

let openQuery = null;

function drawOpenQuery(report, choice) {
  const from = ["movers", "queries"].find((name) => name === stateOf("from"));
  const row =
    choice.metric &&
    chosenRows(report.tables[from], { ...choice, ranker: stateOf("of") }).find(
      (each) => each.key_text != null && each.key_text === stateOf("query"),
    );
  if (row === openQuery?.row) return;
  const previous = openQuery;
  openQuery = null;
  previous?.dialog.close();
  previous?.dialog.remove();
  if (!row) return;

  // A query that was opened from its row has that view behind it. One that came by a link has not.
  const isFromRow = document.activeElement.matches(".query a");
  const leave = () =>
    isFromRow ? history.back() : go({ query: null, of: null, from: null, at: from });
  // The second click of a double click lands on the dialog that the first one opened.
  const close = (event) => event.detail < 2 && dialog.close();
  const closer = h("button", { onclick: close }, "Close");
  const dialog = h(
    "dialog",
    {
      "aria-labelledby": "query-title",
      onclose: () => openQuery?.dialog === dialog && leave(),
      onclick: (event) => event.target === dialog && close(event),
    },
    h("div.dialog-body", queryDetails(report, choice, row, closer)),
  );
  openQuery = { row, dialog };
  document.body.append(dialog);
  dialog.showModal();
}

function queryDetails(report, choice, row, closer) {
  const { metric } = choice;
  const lists = examplesOf(report, row);
  const entriesOf = (list) => report.slots.get(JSON.stringify([list.ranker, list.list_id])) ?? [];
  const topGrade = Math.max(...lists.flatMap(entriesOf).map((entry) => entry.grade));
  const absent = report.rankers.filter((name) => !lists.some((list) => list.ranker === name));
  const means = [
    `${row.ranker} scores ${score(row.value, metric)}`,
    row.baseline != null && `${row.baseline} ${score(row.baseline_value, metric)}`,
  ];
  const examples =
    lists[1]?.ranker === row.ranker
      ? `, but ${score(row.fallen_value, metric)} in the last ${recentDays(report)}. The first search below scores like those days.`
      : ". Below is one search of each ranker, chosen to show why.";
  return [
    h(
      "div.subheading",
      h("h2", { id: "query-title" }, h("bdi", queryWords(report, row.key_text))),
      closer,
    ),
    lead(
      report.queryTexts.has(row.key_text) && `Query ${row.key_text} · `,
      `${queryScope(report, choice)} · ${listed(means.filter(Boolean))}`,
      !report.about.undated && ` on average${examples}`,
    ),
    h(
      "div.lists",
      lists.map((list) => listCard(report, metric, list, entriesOf(list), topGrade)),
    ),
    footnote(
      "The darker the green, the higher the grade, and a bold one counts as relevant. ",
      "An unjudged result earns nothing, and neither does a repeat. ",
      "A missed document has its rank, if the list holds it further down. ",
      absent.length > 0 && `The report has no list from ${named(absent, 5)} for this query.`,
    ),
  ];
}

/** A grade below min_grade is not relevant, but still earns a gain. */
function gradeKind({ grade, isRelevant }) {
  if (grade == null) return "unjudged";
  return isRelevant ? "relevant" : grade > 0 ? "partly" : "irrelevant";
}

function listCard(report, metric, list, entries, topGrade) {
  const isShown = (entry) => entry.rank != null && entry.rank <= TOP;
  const top = entries.filter(isShown);
  const isRepeat = (entry) =>
    entry.doc != null &&
    top.some((each) => each.doc === entry.doc && each.rank < entry.rank) &&
    isShown(entry);
  const hits = top.filter((entry) => entry.isRelevant && !isRepeat(entry)).length;
  const remark =
    list.status === "invalid"
      ? `The list is invalid. ${list.problem}`
      : (LIST_STATUSES[list.status] ??
        `${count(hits)} of ${count(list.n_relevant)} relevant in the top ten`);

  function item(entry) {
    const kind = isRepeat(entry) ? "repeat" : gradeKind(entry);
    const label = ["repeat", "unjudged"].includes(kind)
      ? kind
      : `grade ${Number(entry.grade.toPrecision(3))}`;
    const title = report.titles.get(entry.doc);
    return h(
      `li.${kind}`,
      { style: `--share: ${topGrade > 0 ? entry.grade / topGrade : 1}`, title },
      h("span.rank", entry.rank ?? MISSING),
      h("bdi.document", title ?? entry.doc ?? "Result"),
      h("span.label", title != null && h("bdi.id", entry.doc), h("span.grade", label)),
    );
  }
  const missed = entries.filter((entry) => !isShown(entry)).sort((a, b) => b.grade - a.grade);
  return h(
    "article.list",
    h("h3", rankerName(report, list.ranker)),
    h(
      "p",
      h("b", score(list[metric.column], metric)),
      ` ${metric.label}`,
      !report.about.undated && ` · ${shortDay(list.list_id)}`,
    ),
    h("p.muted", remark),
    h("ol", top.map(item)),
    h(
      "div.missed",
      missed.length > 0 && [h("h4", "Best of those missed"), h("ol", missed.map(item))],
    ),
  );
}
