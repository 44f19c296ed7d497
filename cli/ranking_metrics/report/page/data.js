// Unpacks the report's data, and picks the rows for what the reader has chosen.

const PALETTE = [
  "#2563eb",
  "#c2570c",
  "#7c3aed",
  "#0e8f9c",
  "#c0268f",
  "#8a7400",
  "#1e3a8a",
  "#7c4a21",
];
const BASELINE_COLOUR = "#64748b";
const DASHES = [[], [7, 4], [2, 3]];
const ALL_SEARCHES = { segment: "all", segment_value: "all" };

async function loadReport() {
  const text = atob(document.getElementById("contents").textContent);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return describe(await new Response(unzipped).json());
}

/** The contents with what every view needs to know. A table that was not read is undefined. */
function describe({ about, trends, tables: packed }) {
  const tables = {};
  for (const [name, { columns, rows }] of Object.entries(packed)) {
    tables[name] = rows.map((row) =>
      Object.fromEntries(columns.map((column, n) => [column, row[n]])),
    );
  }
  const measured = [...(tables.summary ?? []), ...trends.series];
  const baseline = tables.comparison?.[0]?.baseline ?? null;
  const rankers = distinct(measured.map((row) => row.ranker)).sort(
    (a, b) => (b === baseline) - (a === baseline) || compareText(a, b),
  );
  const level = tables.definitions?.[0]?.intervals.match(/^[\d.]+%/);
  const entry = ([rank, grade, isRelevant, doc]) => ({ rank, grade, isRelevant, doc });
  return {
    about,
    metrics: about.metrics,
    trends,
    tables,
    baseline,
    rankers,
    segments: segmentValues(measured),
    lists: grouped(tables.lists, listsKey),
    slots: new Map(
      tables.slots.map((row) => [
        JSON.stringify([row.ranker, row.list_id]),
        row.entries.map(entry),
      ]),
    ),
    titles: new Map(tables.titles.map((row) => [row.doc_text, row.title])),
    queryTexts: new Map(tables.query_texts?.map((row) => [row.key_text, row.text])),
    intervalName: level ? `${level[0]} interval` : "Interval",
  };
}

const distinct = (values) => [...new Set(values)];

function grouped(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return groups;
}

const listsKey = (row) => JSON.stringify([row.segment, row.segment_value, row.key_text]);

const segmentValues = (rows) =>
  [...grouped(rows, listsKey).values()]
    .map(([{ segment, segment_value }]) => ({ segment, segment_value }))
    .filter(({ segment }) => segment !== "all")
    .sort(
      (a, b) => compareText(a.segment, b.segment) || compareText(a.segment_value, b.segment_value),
    );

/** A ranker's colour and dashes, which are the same in every view. */
function lineStyle(report, ranker) {
  if (ranker === report.baseline) return { colour: BASELINE_COLOUR, dash: [] };
  const index = Math.max(
    report.rankers.filter((each) => each !== report.baseline).indexOf(ranker),
    0,
  );
  const round = Math.floor(index / PALETTE.length);
  return { colour: PALETTE[index % PALETTE.length], dash: DASHES[round % DASHES.length] };
}

// A choice is {metric, ranker, segment}. Its ranker is null for all of them.
const ofMetric = (choice) => (row) => row.metric === choice.metric.name;
const ofRanker = (choice) => (row) => choice.ranker == null || row.ranker === choice.ranker;
const inSegment = (chosen) => (row) =>
  row.segment === chosen.segment && row.segment_value === chosen.segment_value;
const isOverall = (choice) => choice.segment === ALL_SEARCHES;

const chosenRows = (rows = [], choice) =>
  rows.filter(ofMetric(choice)).filter(inSegment(choice.segment)).filter(ofRanker(choice));

/** The same, with the baseline's row beside a chosen ranker's, in the order of the rankers. */
function withBaseline(report, rows, choice) {
  return chosenRows(rows, { ...choice, ranker: null })
    .filter((row) => ofRanker(choice)(row) || row.ranker === report.baseline)
    .sort((a, b) => report.rankers.indexOf(a.ranker) - report.rankers.indexOf(b.ranker));
}

/** A table that was built under other settings can hold a metric that the menu lacks. */
const metricOf = (report, row) =>
  report.metrics.find((metric) => metric.name === row.metric) ?? { label: row.metric, decimals: 3 };

/** Judged@k says how many results have a label, which is no merit of a ranker. */
const isCoverage = (metricName) => metricName.startsWith("judged@");

/** Larger for a better value. */
const merit = (value, metric) => (metric.direction === "lower" ? -value : value);

/** The days that the means cover, without those of the window that come before the first score. */
function coveredDays(report) {
  const row = report.tables.summary?.[0];
  if (!row || report.about.undated) return null;
  const [start, end] = [row.window_start.slice(0, 10), row.window_end.slice(0, 10)];
  const first = report.about.trend_days ? null : report.trends.days[0];
  return period(first > start && first <= end ? first : start, end);
}

/** "NDCG@10 · all searches · 1 Oct to 30 Oct 2025" */
const scopeText = (report, choice, days = coveredDays(report)) =>
  [choice.metric.label, segmentLabel(choice.segment), days].filter(Boolean).join(" · ");
