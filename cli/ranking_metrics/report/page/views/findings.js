// The findings: reasons to doubt the numbers, with why each matters and what to do.

/** A finding about the baseline touches every comparison. One metric's finding may taint the others. */
const chosenFindings = (report, choice) =>
  (report.tables.diagnostics ?? []).filter(
    (row) => row.ranker == null || row.ranker === report.baseline || ofRanker(choice)(row),
  );

const nothingFound = (report, { ranker }) =>
  `The checks of the data found nothing${report.tables.diagnostics.length ? ` about ${ranker}` : ""}.`;

const findingSubject = (row) => row.ranker ?? (row.query_date && day(row.query_date));

/** Remedies name settings and tables, which are set apart from the words around them. */
const withNames = (text) =>
  text.split(/\b([a-z]+(?:_+[a-z]+)+)\b/).map((part, n) => (n % 2 ? h("code", part) : part));

function findingsView(report, choice) {
  if (!report.tables.diagnostics) return null;
  const found = chosenFindings(report, choice);
  const others = report.tables.diagnostics.length - found.length;
  const observation = (row) =>
    h("b", findingSubject(row) && `${findingSubject(row)}: `, row.observation);
  const finding = ([name, rows]) =>
    h(
      "article.finding",
      fewFirst(name, rows.map(observation)),
      h("p", withNames(rows[0].why_it_matters)),
      folded(
        `${name}.remedy`,
        "What to do, for whoever runs the scoring",
        h("p", withNames(rows[0].what_to_do)),
      ),
    );
  const kinds = [...grouped(found, (row) => row.finding)];
  return [
    found.length
      ? [lead("Reasons to doubt the numbers, in any metric or segment."), kinds.map(finding)]
      : empty(nothingFound(report, choice)),
    others > 0 && footnote(`Other rankers have ${counted(others, "more finding")}.`),
  ];
}
