// Each arm of each experiment: its verdict, the reason, and its interval over time.

const EXPERIMENT_STATES = { planned: "Planned", running: "Running", ended: "Ended" };

function experimentsView(report, choice) {
  if (!report.tables.experiments?.length) return null;
  const arms = chosenArms(report, choice);
  if (!arms.length) return empty(`${choice.ranker} is in no experiment.`);
  return h(
    "div.cards",
    arms.map((row) => armCard(report, choice, row)),
  );
}

/** The rows that decide, newest first. Arms that are values of a segment belong to every ranker. */
function chosenArms(report, { ranker }) {
  const name = (row) => `${row.experiment} ${row.arm}`;
  return (report.tables.experiments ?? [])
    .filter((row) => row.is_deciding)
    .filter(
      (row) =>
        ranker == null ||
        !report.rankers.includes(row.baseline) ||
        [row.arm, row.baseline].includes(ranker),
    )
    .sort(
      (a, b) => compareText(b.last_day ?? "", a.last_day ?? "") || compareText(name(a), name(b)),
    );
}

function armCard(report, choice, deciding) {
  const facts = [
    deciding.arm != null && `${deciding.arm} against ${deciding.baseline}`,
    EXPERIMENT_STATES[deciding.state],
    deciding.first_day && period(deciding.first_day, deciding.last_day),
    `Decided by ${deciding.metric_label}`,
    deciding.capped_unit != null && `Capped unit: ${deciding.capped_unit}`,
  ];
  return h(
    "article.card",
    h(
      "div.subheading",
      h("h3", deciding.experiment),
      deciding.state !== "planned" && verdictBadge(deciding.verdict),
    ),
    h("p.muted", facts.filter(Boolean).join(" · ")),
    h("p.reason", deciding.reason),
    choice.metric && deciding.first_day && armFigures(report, choice, deciding),
  );
}

function armFigures(report, choice, deciding) {
  const { metric } = choice;
  const ofArm = (rows = []) =>
    rows
      .filter((row) => row.experiment === deciding.experiment && row.arm === deciding.arm)
      .filter(ofMetric(choice));
  const row = ofArm(report.tables.experiments).find(inSegment(choice.segment));
  const heading = h(
    "h4",
    `${metric.label} · ${segmentLabel(choice.segment)} `,
    row && !row.is_deciding && verdictBadge(row.verdict),
  );
  if (row?.delta == null) return [heading, empty("The experiment has no figures for this choice.")];

  const figure = (term, text) => h("div", h("dt", term), h("dd", text));
  const relative =
    row.relative_delta == null ? "" : ` (${percent(row.relative_delta, "exceptZero")})`;
  return [
    heading,
    h(
      "dl.figures",
      figure(row.arm, score(row.value, metric)),
      figure(row.baseline, score(row.baseline_value, metric)),
      figure("Difference", signed(row.delta, metric) + relative),
      figure(report.intervalName, interval(row, signed, metric)),
    ),
    row.verdict === "invalid" &&
      footnote("While the experiment is invalid, these figures prove nothing."),
    armHistory(report, choice, deciding, ofArm(report.tables.experiment_days)),
  ];
}

function armHistory(report, choice, deciding, days) {
  if (!days.length) return null;
  const { metric } = choice;
  const points = new Map(
    days.map((row) => [row.query_date.slice(0, 10), { ...row, value: row.delta }]),
  );
  const readout = (iso) => {
    const row = points.get(iso);
    return h(
      "p",
      h("b", day(iso)),
      `: ${signed(row.delta, metric)} (${interval(row, signed, metric)}) `,
      verdictBadge(row.verdict),
    );
  };
  return [
    footnote(
      "The difference and its interval as they stood after each day",
      !isOverall(choice) && ", for all searches",
      ".",
    ),
    dayChart({
      title: `${deciding.experiment}: ${deciding.arm} against ${deciding.baseline}`,
      lines: [{ colour: lineStyle(report, deciding.arm).colour, dash: [], hasBand: true, points }],
      write: (value, decimals) => fixed(value, decimals, "exceptZero"),
      readout,
      fromZero: true,
      height: 190,
    }),
  ];
}
