// The findings: reasons to doubt the numbers, with why each matters and what to do.

/** A finding about the baseline touches every comparison. One metric's finding may taint the others. */
const chosenFindings = (report, choice) =>
  report.tables.diagnostics.filter(
    (row) => row.ranker == null || row.ranker === report.baseline || ofRanker(choice)(row),
  );

const findingSubject = (row) => row.ranker ?? (row.query_date && day(row.query_date));

/** Remedies name settings and tables, which are set apart from the words around them. */
const withNames = (text) =>
  text.split(/\b([a-z]+(?:_+[a-z]+)+)\b/).map((part, n) => (n % 2 ? h("code", part) : part));

function findingsView(report, choice) {
  if (!report.tables.diagnostics) return null;
  const found = chosenFindings(report, choice);
  const others = report.tables.diagnostics.length - found.length;
  const finding = (row) =>
    h(
      "article.finding",
      h("h3", findingSubject(row) && `${findingSubject(row)}: `, row.observation),
      h("p", withNames(row.why_it_matters)),
      folded("What to do, for whoever runs the scoring", h("p", withNames(row.what_to_do))),
    );
  return [
    found.length
      ? [lead("Reasons to doubt the numbers, in any metric or segment."), found.map(finding)]
      : empty("The checks of the data found nothing."),
    others > 0 && footnote(`Other rankers have ${counted(others, "more finding")}.`),
  ];
}
