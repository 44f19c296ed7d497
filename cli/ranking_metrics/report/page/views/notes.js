// What the report leaves out, and where it came from.

const TABLE_CONTENTS = {
  summary: "means",
  comparison: "verdicts",
  daily: "daily trends",
  changes: "changes",
  alerts: "alerts",
  experiments: "experiments",
  experiment_days: "experiments' days",
  queries: "worst queries",
  movers: "movers",
  diagnostics: "findings",
  definitions: "definitions",
};
const BY_DAY = ["daily", "alerts", "experiment_days", "diagnostics"];

/** Sentences for the top of the page, where a reader cannot take a missing row for good news. */
function omissions({ about }) {
  const missing = about.not_built.map((name) => TABLE_CONTENTS[name]);
  const cut = Object.entries(about.cut).map(
    ([name, kept]) =>
      `To stay small, this report keeps ${counted(kept, "row")} of the ${TABLE_CONTENTS[name]}, ` +
      `and leaves out ${name === "daily" ? "the oldest days, first those of the segments" : BY_DAY.includes(name) ? "the oldest" : "the smallest"}.`,
  );
  return missing.length ? [`Not built yet, and so missing here: ${listed(missing)}.`, ...cut] : cut;
}

const notesView = ({ about }) =>
  h(
    "p",
    `Written by ranking-metrics on ${day(about.written)} at ${about.written.slice(11, 16)} UTC. `,
    "Each figure is rounded on its own. ",
    !about.with_queries && "Queries and result lists were left out on request.",
  );
