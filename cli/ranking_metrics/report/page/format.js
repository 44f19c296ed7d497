// How numbers, days and names are written. A minus is a plain hyphen, so that it pastes as a number.

const MISSING = "–";
const numberFormats = new Map();

function fixed(number, decimals, signDisplay = "negative") {
  if (number == null) return MISSING;
  const key = `${decimals} ${signDisplay}`;
  if (!numberFormats.has(key)) {
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
    numberFormats.set(key, new Intl.NumberFormat("en", { ...digits, signDisplay }));
  }
  return numberFormats.get(key).format(number);
}

const count = (number) => fixed(number, 0);
const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
const score = (number, metric) => fixed(number, metric.decimals);

function percent(share) {
  if (share == null) return MISSING;
  return share > 0 && share < 0.0005 ? "< 0.1%" : `${fixed(share * 100, 1)}%`;
}

const signedPercent = (share) =>
  share == null ? MISSING : `${fixed(share * 100, 1, "exceptZero")}%`;

/** A difference, with up to two more decimals if it would otherwise read as none. */
function signed(number, metric) {
  const shows = (extra) => Math.abs(number) >= 0.5 * 10 ** -(metric.decimals + extra);
  return fixed(number, metric.decimals + ([0, 1, 2].find(shows) ?? 0), "exceptZero");
}

function interval(row, write, metric) {
  if (row.verdict === "invalid" && row.ci_low == null) return "none";
  if (row.ci_low == null && row.ci_high == null) return "too little data";
  if (row.ci_low == null) return `up to ${write(row.ci_high, metric)}`;
  if (row.ci_high == null) return `from ${write(row.ci_low, metric)}`;
  return `${write(row.ci_low, metric)} to ${write(row.ci_high, metric)}`;
}

const pValue = (p) => (p != null && p < 0.001 ? "< 0.001" : fixed(p, 3));

// Days are ISO text, and belong to no time zone.
const SECONDS_A_DAY = 86400;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const toSeconds = (iso) => Date.parse(iso.slice(0, 10)) / 1000;
const toDay = (seconds) => new Date(seconds * 1000).toISOString().slice(0, 10);
const month = (iso) => MONTHS[iso.slice(5, 7) - 1];
const shortDay = (iso) => `${Number(iso.slice(8, 10))} ${month(iso)}`;
const day = (iso) => `${shortDay(iso)} ${iso.slice(0, 4)}`;

function period(first, last) {
  if (first === last) return day(first);
  return `${first.slice(0, 4) === last.slice(0, 4) ? shortDay(first) : day(first)} to ${day(last)}`;
}

const listFormat = new Intl.ListFormat("en-GB");
const listed = (words) => listFormat.format(words);
/** The rankers' names, or their number where the names would be too much to read. */
const named = (rankers, most = 3) =>
  rankers.length > most || (rankers.length > 1 && rankers.join("").length > 30 * most)
    ? `${rankers.length} rankers`
    : listed(rankers);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const compareText = new Intl.Collator("en", { numeric: true }).compare;
const queryText = (key) => (key == null ? "(none)" : key.trim() ? key : "(empty)");

const segmentName = (segment) => (segment === "query_key" ? "query" : segment.replaceAll("_", " "));
const segmentLabel = (row) =>
  row.segment === "all" ? "all searches" : `${segmentName(row.segment)}: ${row.segment_value}`;
