// Under the answer: whatever should give a reader pause.

const MOST_ITEMS = 3;

const cautions = (report, choice) =>
  h(
    "div.callouts",
    choice.metric && [exceptions(report, choice), alertCallouts(report, choice)],
    experimentDecisions(report, choice),
    doubts(report, choice),
  );

/** A list of the first few `items`. The others, and all that are `lesser`, are folded away. */
function fewFirst(id, items, lesser = []) {
  const list = (some) =>
    some.length > 0 &&
    h(
      "ul",
      some.map((item) => h("li", item)),
    );
  const rest = [...items.slice(MOST_ITEMS), ...lesser];
  return [
    list(items.slice(0, MOST_ITEMS)),
    rest.length > 0 && folded(id, `${count(rest.length)} more`, list(rest)),
  ];
}

function callout(tone, title, items, lesser) {
  const heading = h("h3", title);
  const id = heading.textContent.replace(/^\d+ /, "");
  return h(`div.callout.${tone}`, heading, h("div", fewFirst(id, items, lesser)));
}

/** The segments and the other metrics on which a ranker is worse, although in the answer it is not. */
function exceptions(report, choice) {
  if (leadsWithWinner(report, choice)) return null;
  const worse = (report.tables.comparison ?? [])
    .filter((row) => row.verdict === "worse" && !isThin(row) && !isCoverage(row.metric))
    .filter(ofRanker(choice));
  const alreadySaid = rankersOf(chosenRows(worse, choice));
  const unsaid = worse.filter((row) => !alreadySaid.includes(row.ranker));
  const segments = isOverall(choice) ? unsaid.filter(ofMetric(choice)) : [];
  const item = (row, place) => [
    h("b", row.ranker),
    ` is worse than ${report.baseline} on `,
    link(toQueries(report, row, true), place),
    ` (${signed(row.delta, metricOf(report, row))}).`,
  ];
  const items = [
    ...segments
      .sort((a, b) => merit(a.delta - b.delta, choice.metric))
      .map((row) => item(row, segmentLabel(row))),
    ...unsaid
      .filter(inSegment(choice.segment))
      .map((row) => item(row, metricOf(report, row).label)),
  ];
  return items.length > 0 && callout("worse", "Worse in places", items);
}

function experimentDecisions(report, choice) {
  const items = chosenArms(report, choice).map((row) => [
    link({ at: "experiments" }, row.experiment),
    row.state === "planned" || row.arm == null
      ? `, ${row.state}: no result yet`
      : [`, ${row.state}: ${row.arm} `, decisionBadge(row)],
  ]);
  return items.length > 0 && callout("calm", "Experiments", items);
}

function doubts(report, choice) {
  const found = chosenFindings(report, choice);
  const items = found.map((row) => [
    findingSubject(row) && [h("b", findingSubject(row)), ": "],
    row.observation,
  ]);
  const title = link({ at: "findings" }, `${counted(items.length, "reason")} for doubt`);
  if (items.length) return callout("invalid", title, items);
  // The note may be such a reason.
  return (
    report.tables.diagnostics &&
    !report.about.note &&
    callout("calm", "No finding", [nothingFound(report, choice)])
  );
}
