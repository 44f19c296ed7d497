// What the report leaves out, and where it came from.

const TABLE_CONTENTS = {
  summary: "means",
  comparison: "verdicts",
  daily: "daily trends",
  changes: "changes",
  alerts: "alerts",
  experiments: "results of experiments",
  experiment_days: "days of experiments",
  queries: "worst queries",
  movers: "movers",
  lists: "result lists",
  titles: "documents' texts",
  diagnostics: "findings",
  definitions: "definitions",
};
const BY_DAY = ["alerts", "experiment_days", "diagnostics"];

/** Sentences for the top of the page, where a reader cannot take a missing row for good news. */
function omissions({ about }) {
  const missing = about.not_built.map((name) => TABLE_CONTENTS[name]);
  const kept = Object.entries(about.cut).map(
    ([name, n]) =>
      `the ${count(n)} ${BY_DAY.includes(name) ? "newest" : "most important"} ${TABLE_CONTENTS[name]}`,
  );
  if (about.trend_days) {
    const { overall, segments } = about.trend_days;
    kept.push(
      `the newest ${counted(segments, "day")} of the segments' trends (${count(overall)} for all searches)`,
    );
  }
  return [
    missing.length > 0 && `Not built yet, and so missing here: ${listed(missing)}.`,
    kept.length > 0 && `To stay small, this report keeps only ${listed(kept)}.`,
  ];
}

const notesView = ({ about }) =>
  h(
    "p",
    `Written by ranking-metrics on ${day(about.written)} at ${about.written.slice(11, 16)} UTC. `,
    "Each figure is rounded on its own. ",
    !about.with_queries && "Queries and result lists were left out on request.",
  );
