// The top of the page: the answer in a sentence, and the way to the queries behind it.

const FEWEST_FOR_HEADLINE = 10;
const VERDICT_PHRASES = {
  better: ["is better", "are better", "than"],
  worse: ["is worse", "are worse", "than"],
  inconclusive: ["shows no clear difference", "show no clear difference", "from"],
  invalid: ["cannot be fairly compared", "cannot be fairly compared", "with"],
  thin: [
    "has too little data here to be compared",
    "have too little data here to be compared",
    "with",
  ],
};
const NOTHING_SCORED = {
  headline: "Nothing has been scored.",
  detail: "The tables hold no result list for the days that they cover, so there is no answer yet.",
};

function answerView(report, choice) {
  const { metric } = choice;
  const { headline, detail } = metric ? answer(report, choice) : NOTHING_SCORED;
  const scope = metric && [
    capital(segmentLabel(choice.segment)),
    coveredDays(report),
    !isCoverage(metric.name) && `${capital(metric.direction)} is better`,
  ];
  const heading = h("h2.headline", headline);
  heading.classList.toggle("long", heading.textContent.length > 120);
  return [
    scope && h("p.scope", scope.filter(Boolean).join(" · ")),
    heading,
    h("p.detail", detail, metric && randomOrderSentence(report, choice)),
    h(
      "p.onward",
      report.tables.movers?.length > 0 && link({ at: "movers" }, "Queries that lost most"),
      report.tables.queries?.length > 0 && link({ at: "queries" }, "Worst queries"),
    ),
    cautions(report, choice),
    [report.about.note, unsettledNote(report), ...omissions(report)].filter(Boolean).map(notice),
  ];
}

/** Among many segment values, a few queries will agree by chance. */
const isThin = (row) =>
  row.segment !== "all" && (row.n_pairs ?? row.n_units ?? row.n_keys) < FEWEST_FOR_HEADLINE;

function answer(report, choice) {
  const { metric } = choice;
  const { summary, comparison, pairs, winners } = report.tables;
  const means = chosenRows(summary, choice)
    .filter((row) => row.value != null)
    .sort(bestFirst("value", metric));
  if (!means.length) {
    return {
      headline: `There is no ${metric.label} to report for this choice.`,
      detail: summary ? "No search of these days has a score." : "The table of means was not read.",
    };
  }
  if (isCoverage(metric.name)) return coverageAnswer(metric, means);
  const winner =
    leadsWithWinner(report, choice) &&
    !chosenRows(pairs, choice).some(isThin) &&
    chosenRows(winners, choice)[0]?.sentence;
  if (winner) {
    const [first, second] = means;
    const next = second ? `, and ${second.ranker} ${score(second.value, metric)}` : "";
    const detail = `${first.ranker} scores ${score(first.value, metric)} (${intervalWords(report, first, score, metric)})${next}. `;
    return { headline: winner, detail };
  }
  const compared = chosenRows(comparison, choice);
  return compared.some((row) => row.delta != null)
    ? comparedAnswer(report, choice, compared, means)
    : meansAnswer(report, choice, means);
}

const intervalWords = (report, row, write, metric) =>
  `${report.intervalName.toLowerCase()}: ${interval(row, write, metric)}`;
const rankersOf = (rows) => rows.map((row) => row.ranker);

function coverageAnswer(metric, means) {
  const figure = (row) => `${score(row.value, metric)} for ${row.ranker}`;
  return {
    headline: `${metric.label} ${means.length > 1 ? `runs from ${figure(means.at(-1))} to ${figure(means[0])}` : `is ${figure(means[0])}`}.`,
    detail:
      "It tells how many results have a label, and not how good they are. A ranker with fewer labels may be underrated on the other metrics.",
  };
}

function comparedAnswer(report, choice, all, means) {
  const { metric } = choice;
  const rows = all.filter((row) => row.delta != null).sort(bestFirst("delta", metric));
  const byVerdict = grouped(rows, (row) =>
    isThin(row) && row.verdict !== "invalid" ? "thin" : row.verdict,
  );
  const headline = Object.entries(VERDICT_PHRASES)
    .filter(([verdict]) => byVerdict.has(verdict))
    .map(([verdict, [one, many, than]], place) => [
      `${named(rankersOf(byVerdict.get(verdict)))} `,
      h(`em.${verdict}`, byVerdict.get(verdict).length === 1 ? one : many),
      place === 0 ? ` ${than} ${report.baseline} on ${metric.label}. ` : ". ",
      verdict === "better" &&
        bestOfBetter(report, choice, means, rankersOf(byVerdict.get(verdict))),
    ]);

  const tested = rows.filter((row) => row.verdict !== "invalid");
  const figure = (row) =>
    `${signed(row.delta, metric)} for ${row.ranker} (${intervalWords(report, row, signed, metric)})`;
  const figures =
    tested.length > 2
      ? `runs from ${figure(tested.at(-1))} to ${figure(tested[0])}`
      : `is ${listed(tested.map(figure))}`;
  const apart = all.filter((row) => row.delta == null);
  const detail = [
    tested.length > 0 &&
      `On the ${rows[0].design === "paired" ? "queries" : "days"} shared with ${report.baseline}, the difference ${figures}. `,
    byVerdict.has("inconclusive") &&
      "No clear difference does not mean equal: the data may be too little to tell. ",
    distinct(rows.map((row) => row.reason).filter(Boolean)).map((text) => `${text} `),
    apart.length > 0 &&
      `${named(rankersOf(apart))} could not be compared with ${report.baseline}. `,
  ];
  return { headline, detail };
}

/** Where several beat the baseline, which to take. */
function bestOfBetter(report, choice, means, better) {
  if (better.length < 2 || !chosenRows(report.tables.pairs, choice).length) return null;
  const [first, ...others] = means.filter((row) => better.includes(row.ranker));
  const rivals = rankersOf(others).filter((name) => !first.beats.includes(name));
  return rivals.length
    ? `${first.ranker} is first, but not clearly ahead of ${named(rivals)}. `
    : `${first.ranker} is the best of them. `;
}

function meansAnswer(report, choice, means) {
  const { metric } = choice;
  const best = means.filter((row) => row.value === means[0].value);
  const value = score(best[0].value, metric);
  const headline =
    report.rankers.length === 1
      ? `${metric.label} is ${value}.`
      : means.length === 1
        ? `${best[0].ranker} scores ${value} on ${metric.label}.`
        : `${named(rankersOf(best))} ${best.length === 1 ? "has" : "have"} the ${metric.direction === "lower" ? "lowest" : "highest"} ${metric.label}, ${value}.`;
  const change =
    means.length === 1 &&
    chosenRows(report.tables.changes, { ...choice, ranker: best[0].ranker })[0];
  const detail = [
    best.length === 1 &&
      `${report.intervalName}: ${interval(best[0], score, metric)}, from ${counted(best[0].n_queries, "search", "searches")}. `,
    change?.delta != null &&
      !hasUnlikePeriods(change) &&
      `It ${movement(change) ?? "did not clearly change"} (${signed(change.delta, metric)}) in ${changePeriods(change)}. `,
    report.rankers.length > 1 && whyUntested(report, choice),
  ];
  return { headline, detail };
}

function whyUntested(report, choice) {
  if (report.baseline == null)
    return (
      choice.ranker == null &&
      "These means have not been tested against a baseline, so a lead may be chance. "
    );
  if (choice.ranker === report.baseline)
    return "It is the baseline, with which the others are compared. ";
  return `There is nothing here to compare with the baseline, ${report.baseline}. `;
}

function randomOrderSentence(report, choice) {
  const [row] = chosenRows(report.tables.random_order, choice).sort(
    bestFirst("value", choice.metric),
  );
  if (!row) return null;
  const whose = report.rankers.length > 1 ? `${row.ranker}'s lists` : "the same lists";
  const [random, actual] = [row.random_value, row.value].map((value) =>
    score(value, choice.metric),
  );
  return [
    h("b", `In random order, ${whose} would score ${random}, against ${actual} as shown.`),
    " If the labels are clicks, which favour the top ranks, even a poor order can beat that.",
  ];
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
