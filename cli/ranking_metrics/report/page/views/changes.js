// Why the metric moved: the newest days against those before, split into quality and mix.

function changesView(report, choice) {
  if (!report.tables.changes || report.about.undated) return null;
  const { metric } = choice;
  const moved = chosenRows(report.tables.changes, choice)
    .filter((row) => row.delta != null)
    .sort((a, b) => merit(a.delta - b.delta, metric));
  if (!moved.length)
    return empty("There are not two periods with scores to compare for this choice.");

  const columns = [
    rankerColumn(report, "name"),
    verdictColumn,
    scoreColumn("Before", "value_before", metric),
    scoreColumn("After", "value_after", metric),
    signedColumn("Change", "delta", metric),
    intervalColumn(report, signed, metric),
    intervalPlot(moved, "delta"),
  ];
  const scope = `${metric.label} · ${segmentLabel(choice.segment)} · ${changePeriods(moved[0])}`;
  return [
    lead(scope),
    table(`Change: ${scope}`, columns, moved),
    breakdown(
      report,
      choice,
      moved.map((row) => row.ranker),
    ),
  ];
}

const changePeriods = (row) =>
  `${period(row.after_start, row.after_end)} against ${period(row.before_start, row.before_end)}`;

function changeSentence(row, metric) {
  const words =
    { better: "got better", worse: "got worse" }[row.verdict] ?? "did not clearly change";
  return `It ${words} (${signed(row.delta, metric)}) in ${changePeriods(row)}.`;
}

const totalEffect = (row) => (row.quality_effect ?? 0) + (row.mix_effect ?? 0);

/** One ranker's overall change, over the values of one segment. It opens on the worst change. */
function breakdown(report, choice, rankers) {
  const rows = report.tables.changes
    .filter(ofMetric(choice))
    .filter((row) => row.segment !== "all");
  rows.sort((a, b) => Math.abs(totalEffect(b)) - Math.abs(totalEffect(a)));
  const segments = isOverall(choice)
    ? distinct(rows.map((row) => row.segment))
    : [choice.segment.segment];
  if (!segments.length) return null;
  segments.sort((a, b) => (a === "query_key") - (b === "query_key") || compareText(a, b));

  const shown = { ranker: rankers[0], segment: segments[0] };
  const body = h("div");
  function show(changes) {
    Object.assign(shown, changes);
    const partsOf = (segment) =>
      rows.filter((row) => row.ranker === shown.ranker && row.segment === segment);
    const parts = partsOf(shown.segment);
    fill(
      body,
      h(
        "ul.parts",
        segments.map((segment) => largestPart(partsOf(segment), choice.metric)),
      ),
      parts.length ? effectsTable(parts, choice.metric) : empty("There is nothing to split."),
    );
  }
  show({});
  const offer = (label, field, values, name) =>
    values.length > 1 &&
    menu(
      label,
      values.map((value) => ({ label: name(value), value })),
      shown[field],
      (value) => show({ [field]: value }),
    );
  return [
    h(
      "div.subheading",
      h("h3", "What made the overall change"),
      offer("Change of", "ranker", rankers, String),
      offer("Split by", "segment", segments, segmentName),
    ),
    body,
  ];
}

/** A shift of traffic in one segment looks like a loss of quality in the others, so each gets a line. */
function largestPart(parts, metric) {
  const row = parts.find((each) => each.segment_value !== "(other)");
  if (!row) return null;
  const effects = `${signed(row.quality_effect, metric)} from quality and ${signed(row.mix_effect, metric)} from mix`;
  return h(
    "li",
    `By ${segmentName(row.segment)}, the largest part is `,
    h("b", queryText(row.segment_value)),
    `: ${effects}.`,
  );
}

function effectsTable(parts, metric) {
  const name = segmentName(parts[0].segment);
  const fromTo = (label, before, after, write) => ({
    label,
    kind: "number",
    cell: (row) => `${write(row[before])} → ${write(row[after])}`,
  });
  const columns = [
    {
      label: capital(name),
      kind: "name",
      cell: (row) => h("bdi", queryText(row.segment_value)),
      sort: (row) => row.segment_value,
    },
    fromTo(metric.label, "value_before", "value_after", (value) => score(value, metric)),
    fromTo("Share of searches", "share_before", "share_after", percent),
    signedColumn("From quality", "quality_effect", metric),
    signedColumn("From mix", "mix_effect", metric),
    effectPlot(parts, totalEffect, metric),
  ];
  return [
    browsableTable(`Change by ${name}`, columns, parts),
    footnote(
      "Quality is what a row added by scoring differently. Mix is what it added by being searched more or less often. " +
        "Together, over all rows, they make the change for all searches.",
    ),
  ];
}
