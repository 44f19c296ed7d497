// The top of the page: the answer in a sentence, and whatever should give a reader pause.

const MOST_NAMED = 3;

function answerView(report, choice, jump) {
  const { headline, detail } = choice.metric ? answer(report, choice) : NOTHING_SCORED;
  const scope = choice.metric && [
    capital(segmentLabel(choice.segment)),
    coveredDays(report),
    choice.metric.direction && `${capital(choice.metric.direction)} is better`,
  ];
  const cautions = choice.metric && [
    exceptions(report, choice, jump),
    alertCallouts(report, choice, jump),
  ];
  return [
    scope && h("p.scope", scope.filter(Boolean).join(" · ")),
    h("h2.headline", headline),
    h("p.detail", detail),
    h("div.callouts", cautions, doubts(report, choice), experimentVerdicts(report, choice)),
    [report.about.note, unsettledNote(report), ...omissions(report)].filter(Boolean).map(notice),
  ];
}

const NOTHING_SCORED = {
  headline: "Nothing has been scored.",
  detail: "The tables hold no result list for the days that they cover, so there is no answer yet.",
};

function answer(report, choice) {
  const winner = winnerAnswer(report, choice);
  if (winner) return winner;
  const compared = chosenRows(report.tables.comparison, choice).filter((row) => row.delta != null);
  if (compared.length) return comparedAnswer(report, choice, compared);
  const means = chosenRows(report.tables.summary, choice).filter((row) => row.value != null);
  if (means.length) return meansAnswer(report, choice, means);
  return {
    headline: `There is no ${choice.metric.label} to report for this choice.`,
    detail: report.tables.summary
      ? "No search of these days has a score."
      : "The table of means was not read.",
  };
}

const named = (rows) =>
  rows.length > MOST_NAMED ? `${rows.length} rankers` : listed(rows.map((row) => row.ranker));

function comparedAnswer(report, choice, rows) {
  const { metric } = choice;
  const phrases = {
    better: ["is better", "are better", "than"],
    worse: ["is worse", "are worse", "than"],
    inconclusive: ["shows no clear difference", "show no clear difference", "from"],
    invalid: ["cannot be fairly compared", "cannot be fairly compared", "with"],
  };
  const sorted = [...rows].sort((a, b) => merit(b.delta - a.delta, metric));
  const sentences = Object.entries(phrases)
    .map(([verdict, words]) => ({
      verdict,
      words,
      found: sorted.filter((row) => row.verdict === verdict),
    }))
    .filter(({ found }) => found.length)
    .map(({ verdict, words: [one, many, than], found }, place) => [
      `${named(found)} `,
      h(`em.${verdict}`, found.length === 1 ? one : many),
      place === 0 ? ` ${than} ${report.baseline} on ${metric.label}. ` : ". ",
    ]);
  const figure = (row) =>
    `${signed(row.delta, metric)} for ${row.ranker} (${report.intervalName.toLowerCase()}: ${interval(row, signed, metric)})`;
  const figures =
    sorted.length > 2
      ? `runs from ${figure(sorted.at(-1))} to ${figure(sorted[0])}`
      : `is ${listed(sorted.map(figure))}`;
  const shared = rows[0].design === "paired" ? "queries" : "days";
  const detail = [`On the ${shared} shared with ${report.baseline}, the difference ${figures}. `];
  if (rows.some((row) => row.verdict === "inconclusive")) {
    detail.push("No clear difference does not mean equal: the data may be too little to tell. ");
  }
  detail.push(distinct(rows.map((row) => row.reason).filter(Boolean)).map((text) => `${text} `));
  const apart = chosenRows(report.tables.comparison, choice).filter((row) => row.delta == null);
  if (apart.length) detail.push(`${named(apart)} could not be compared with ${report.baseline}.`);
  return { headline: sentences, detail };
}

function meansAnswer(report, choice, means) {
  const { metric } = choice;
  const top = Math.max(...means.map((row) => merit(row.value, metric)));
  const best = means.filter((row) => merit(row.value, metric) === top);
  const value = score(best[0].value, metric);
  const extreme = metric.direction === "lower" ? "lowest" : "highest";
  const headline =
    report.rankers.length === 1
      ? `${metric.label} is ${value}.`
      : means.length === 1
        ? `${best[0].ranker} scores ${value} on ${metric.label}.`
        : `${named(best)} ${best.length === 1 ? "has" : "have"} the ${extreme} ${metric.label}, ${value}.`;
  const [change] =
    means.length === 1
      ? chosenRows(report.tables.changes, { ...choice, ranker: best[0].ranker })
      : [];
  const detail = [
    best.length === 1 &&
      `${report.intervalName}: ${interval(best[0], score, metric)}, from ${counted(best[0].n_queries, "search", "searches")}. `,
    change?.delta != null && `${changeSentence(change, metric)} `,
    whyUntested(report, choice),
  ];
  return { headline, detail };
}

function whyUntested(report, choice) {
  if (report.rankers.length === 1) return "";
  if (report.baseline == null)
    return "These means have not been tested against a baseline, so a lead may be chance.";
  if (choice.ranker === report.baseline)
    return "It is the baseline, with which the others are compared.";
  return `There is nothing here to compare with the baseline, ${report.baseline}.`;
}

/** A titled row with the first few `items`. The others, and all that are `lesser`, are folded away. */
function callout(tone, title, items, lesser = []) {
  const list = (some) =>
    some.length > 0 &&
    h(
      "ul",
      some.map((item) => h("li", item)),
    );
  const rest = [...items.slice(MOST_NAMED), ...lesser];
  return h(
    `div.callout.${tone}`,
    h("h3", title),
    h(
      "div",
      list(items.slice(0, MOST_NAMED)),
      rest.length > 0 && folded(`${count(rest.length)} more`, list(rest)),
    ),
  );
}

/** The segments and the other metrics on which a ranker is worse, although in the answer it is not. */
function exceptions(report, choice, jump) {
  const worse = (report.tables.comparison ?? [])
    .filter((row) => row.verdict === "worse")
    .filter(ofRanker(choice));
  const alreadySaid = chosenRows(worse, choice).map((row) => row.ranker);
  const unsaid = worse.filter((row) => !alreadySaid.includes(row.ranker));
  const segments = isOverall(choice) ? unsaid.filter(ofMetric(choice)) : [];
  segments.sort((a, b) => merit(a.delta - b.delta, choice.metric));
  const item = (row, label) => [
    h("b", row.ranker),
    ` is worse than ${report.baseline} on `,
    jumpButton(report, row, "answer", jump, label),
    ` (${signed(row.delta, metricOf(report, row))}).`,
  ];
  const items = [
    ...segments.map((row) => item(row, segmentLabel(row))),
    ...unsaid
      .filter(inSegment(choice.segment))
      // Fewer labels are a matter for the findings, and no fault of the ranker.
      .filter((row) => !row.metric.startsWith("judged@"))
      .map((row) => item(row, metricOf(report, row).label)),
  ];
  return items.length > 0 && callout("worse", "Worse in places", items);
}

function experimentVerdicts(report, choice) {
  const items = chosenArms(report, choice).map((row) => [
    link("experiments", row.experiment),
    `, ${row.state}: `,
    row.state !== "planned" && row.arm != null
      ? [`${row.arm} on ${row.metric_label} `, verdictBadge(row.verdict)]
      : "no result yet",
  ]);
  return items.length > 0 && callout("calm", "Experiments", items);
}

function unsettledNote({ about, tables, trends }) {
  const end = tables.summary?.[0]?.window_end;
  const days = trends.unsettled.filter((each) => each <= end);
  return (
    days.length > 0 &&
    !about.undated &&
    `Labels are still arriving for ${period(days[0], days.at(-1))}, so the means may yet change.`
  );
}

function doubts(report, choice) {
  if (!report.tables.diagnostics) return null;
  const found = chosenFindings(report, choice);
  if (!found.length && report.about.note) return null; // The note may be such a reason.
  if (!found.length)
    return callout("calm", "No reason for doubt", [
      "The checks of the data found nothing against this answer.",
    ]);
  const items = found.map((row) => [
    findingSubject(row) && [h("b", findingSubject(row)), ": "],
    row.observation,
  ]);
  return callout(
    "invalid",
    link("findings", `${counted(found.length, "reason")} for doubt`),
    items,
  );
}
