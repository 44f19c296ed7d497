// What the metrics mean, and the rules by which they were scored.

const RULES = {
  relevance: "Relevant",
  r_source: "R",
  ordering: "Order",
  tie_break: "Ties",
  population: "Searches",
  repeated_docs: "Repeats",
  if_no_relevant: "Nothing relevant",
  if_unjudged: "No labels",
  average_over: "Means",
  intervals: "Intervals",
};

const SPELT_OUT = {
  MAP: "Mean average precision",
  MRR: "Mean reciprocal rank",
  NDCG: "Normalized discounted cumulative gain",
  DCG: "Discounted cumulative gain",
  ERR: "Expected reciprocal rank",
  RBP: "Rank-biased precision",
  Bpref: "Binary preference",
};

const TERMS = {
  "Search, list":
    "One search is one list of results, from one ranker. A query is what was asked, and may be searched many times.",
  Unit: "What counts as one piece of evidence: a query, however often it is searched, or else a user.",
  Verdict:
    "Better or worse means that chance is an unlikely reason for the difference. p is the chance of one so large between equal rankers.",
};

function definitionsView(report, choice) {
  const rows = report.tables.definitions ?? [];
  const chosen = rows.find(ofMetric(choice));
  if (!chosen) return null;
  const terms = (pairs) =>
    h(
      "dl.terms",
      pairs.map(([term, text]) => [h("dt", term), h("dd", text)]),
    );
  const formula = (row) => [row.metric_label, formulaInWords(row)];
  const rules = Object.entries(RULES).map(([column, term]) => [term, ruleInWords(chosen[column])]);
  const others = rows.filter((row) => row !== chosen);
  return [
    terms([formula(chosen), ...Object.entries(TERMS)]),
    others.length > 0 && folded("metrics", "The other metrics", terms(others.map(formula))),
    folded("rules", "The rules in force", terms(rules)),
  ];
}

function formulaInWords(row) {
  const words = row.formula
    .replace("max_grade", row.max_grade)
    .replace("rbp_persistence", row.rbp_persistence)
    .replace("; null if", "; left out if");
  const spelt = Object.entries(SPELT_OUT).find(([short]) =>
    row.metric_label.split(/[ @]/).includes(short),
  );
  return [
    spelt && `${spelt[1]}. `,
    `For each search: ${words.charAt(0).toLowerCase()}${words.slice(1)}`,
    /\bR\b/.test(words) && " R is the number of relevant documents.",
    row.direction && !isCoverage(row.metric) && ` ${capital(row.direction)} is better.`,
  ];
}

/** A rule starts with the value of its setting, which means nothing to a reader. */
const ruleInWords = (text) => capital(text.replace(/^[a-z_]+: /, ""));
