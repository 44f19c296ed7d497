// Each arm of each experiment: the decision, its reason, the guardrails, and the course so far.

const DECISIONS = {
  ship: ["better", "Ship"],
  do_not_ship: ["worse", "Do not ship"],
  wait: ["calm", "Wait"],
  fix: ["invalid", "Fix"],
};
const GUARDRAILS = {
  within: ["better", "Within its margin"],
  beyond: ["worse", "Beyond its margin"],
  open: ["calm", "Not yet known"],
};

function experimentsView(report, choice) {
  if (!report.tables.experiments?.length) return null;
  const arms = chosenArms(report, choice);
  if (!arms.length) return empty(`${choice.ranker} is in no experiment.`);
  return arms.map((row) => armCard(report, choice, row));
}

/** The rows that decide, newest first. Arms that are values of a segment belong to every ranker. */
function chosenArms(report, { ranker }) {
  return (report.tables.experiments ?? [])
    .filter((row) => row.is_deciding)
    .filter(
      (row) =>
        ranker == null ||
        !report.rankers.includes(row.baseline) ||
        [row.arm, row.baseline].includes(ranker),
    )
    .sort(byValue((row) => `${row.experiment} ${row.arm}`))
    .sort(byValue((row) => row.last_day, -1));
}

const decisionBadge = (row) =>
  row.decision ? badge(...DECISIONS[row.decision]) : verdictBadge(row);

function armCard(report, choice, deciding) {
  const ofArm = (rows = []) =>
    rows.filter((row) => row.experiment === deciding.experiment && row.arm === deciding.arm);
  const facts = [
    deciding.arm != null && `${deciding.arm} against ${deciding.baseline}`,
    capital(deciding.state),
    deciding.first_day && period(deciding.first_day, deciding.last_day),
    `Decided by ${deciding.metric_label}`,
    deciding.variance_reduction > 0 &&
      `The units' past removed ${percent(deciding.variance_reduction)} of the variance`,
    deciding.capped_unit != null && `Capped unit: ${deciding.capped_unit}`,
  ];
  const share = (name, side) =>
    `${name} was to have ${percent(deciding[`${side}planned_share`])} and has ${percent(deciding[`${side}seen_share`])}`;
  return h(
    "article.card",
    h("h3", decisionBadge(deciding), " ", deciding.experiment),
    h("p.reason", deciding.reason),
    deciding.verdict === "invalid" &&
      deciding.seen_share != null &&
      h(
        "p.split",
        `Of the split, ${share(deciding.arm, "")}; ${share(deciding.baseline, "baseline_")}.`,
      ),
    h("p.muted", facts.filter(Boolean).join(" · ")),
    choice.metric &&
      deciding.first_day && [
        armTable(report, choice, deciding, ofArm(report.tables.experiments)),
        armHistory(
          report,
          choice,
          deciding,
          ofArm(report.tables.experiment_days).filter(ofMetric(choice)),
        ),
      ],
  );
}

/** The metric that decides, each guardrail, the searches of a unit, and whatever the menus ask for. */
function armTable(report, choice, deciding, all) {
  const chosen = all.filter(ofMetric(choice)).filter(inSegment(choice.segment));
  const rows = distinct([
    deciding,
    ...all.filter((row) => row.margin != null),
    ...chosen,
    ...all.filter((row) => row.metric === "lists" && row.segment === "all"),
  ]);
  const limit = (row) => (row.margin == null ? null : -merit(row.margin, row));
  const figure = (label, value, write) => ({
    ...numberColumn(label, value),
    cell: (row) => write(value(row), metricOf(report, row)),
  });
  const name = (row) =>
    `${row.metric_label}${row.per === "unit" ? " per unit" : ""}${row.segment === "all" ? "" : ` · ${segmentLabel(row)}`}`;
  // Each metric has a scale of its own, and a loss within its margin is no bad news.
  function plot(row) {
    const toned = row.guardrail ? { ...row, verdict: GUARDRAILS[row.guardrail][0] } : row;
    return intervalPlot([toned], "delta", limit(row)).cell(toned);
  }
  const columns = [
    { label: "Metric", kind: "name", value: name },
    {
      label: "Result",
      value: (row) => (row.guardrail ? GUARDRAILS[row.guardrail][1] : verdictWords(row)),
      cell: (row) => (row.guardrail ? badge(...GUARDRAILS[row.guardrail]) : verdictBadge(row)),
    },
    figure("Arm", (row) => row.value, score),
    figure("Baseline", (row) => row.baseline_value, score),
    figure("Difference", (row) => row.delta, signed),
    numberColumn("Relative", "relative_delta", signedPercent),
    {
      ...intervalColumn(report),
      cell: (row) => h("span.muted", interval(row, signed, metricOf(report, row))),
    },
    rows.some((row) => row.margin != null) && figure("Margin", limit, signed),
    { label: "", kind: "plot", cell: plot },
  ];
  return [
    table({
      id: `${deciding.experiment}.${deciding.arm}`,
      caption: `${deciding.experiment}, ${deciding.arm}`,
      columns,
      rows,
    }),
    footnote(
      deciding.verdict === "invalid" &&
        "While the experiment is invalid, these figures prove nothing. ",
      rows.some((row) => row.margin != null) &&
        "A guardrail holds once its whole interval is on the good side of its margin, the dashed line. ",
      !chosen.length && "The experiment has no figures for the chosen metric and segment.",
    ),
  ];
}

function armHistory(report, { metric }, deciding, days) {
  if (!days.length) return null;
  const points = new Map(
    days.map((row) => [row.query_date.slice(0, 10), { ...row, value: row.delta }]),
  );
  const readout = (iso) => {
    const row = points.get(iso);
    return h(
      "p",
      h("b", day(iso)),
      `: ${signed(row.delta, metric)} (${interval(row, signed, metric)}) `,
      verdictBadge(row),
    );
  };
  return [
    h("h4", `The difference in ${metric.label} for all searches, as it stood after each day`),
    dayChart({
      title: `${deciding.experiment}: ${deciding.arm} against ${deciding.baseline}`,
      lines: [{ colour: lineStyle(report, deciding.arm).colour, dash: [], hasBand: true, points }],
      write: (value, decimals) => fixed(value, decimals, "exceptZero"),
      readout,
      fromZero: true,
      height: 150,
    }),
  ];
}
