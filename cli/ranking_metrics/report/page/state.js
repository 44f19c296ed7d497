// The one source of state is the URL's fragment, so a link, a reload and Back all keep the view.
//
//   metric, ranker, segment, value   the menus
//   query, of, from                  the open query, and the ranker and table of its row
//   at                               the section to go to
//   <id>.<name>                      what belongs to one table, fold or menu, such as queries.find

const stateOf = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

/** The page's address with `changes` to the state. Null takes a name out. */
function addressWith(changes) {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value == null) state.delete(name);
    else state.set(name, value);
  }
  // An empty fragment would send the browser to the top.
  return `${location.href.split("#")[0]}#${state.toString() || "at="}`;
}

/** All the state that the sections show. */
const sectionState = () => addressWith({ query: null, of: null, from: null, at: null });
let drawnState = null;

/** Moves to another view, which Back undoes. */
function go(changes) {
  location.assign(addressWith({ at: null, ...changes }));
  dispatchEvent(new Event("statechange"));
  const section = changes.at && document.getElementById(changes.at);
  section?.focus({ preventScroll: true });
  section?.scrollIntoView();
}

/** Records a change that its own element has already shown, such as a letter typed. */
function remember(changes) {
  drawnState = addressWith({ ...changes, query: null, of: null, from: null, at: null });
  location.replace(addressWith(changes));
}

function link(changes, ...text) {
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  }
  return h("a", { href: addressWith({ at: null, ...changes }), onclick }, text);
}

function folded(id, summary, ...body) {
  const name = `${id}.open`;
  const ontoggle = ({ target }) =>
    target.isConnected &&
    target.open !== Boolean(stateOf(name)) &&
    remember({ [name]: target.open ? 1 : null });
  return h("details", { open: Boolean(stateOf(name)), ontoggle }, h("summary", summary), body);
}

/** A labelled menu. An option is {label, isChosen, changes, group}. One option makes no menu. */
function menu(label, options) {
  if (options.length < 2) return null;
  const option = (each) =>
    h("option", { value: options.indexOf(each), selected: each.isChosen }, each.label);
  const groups = distinct(options.map((each) => each.group)).map((group) => {
    const members = options.filter((each) => each.group === group).map(option);
    return group ? h("optgroup", { label: group }, members) : members;
  });
  const onchange = ({ target }) => go(options[target.value].changes);
  return h("label.field", h("span", label), h("select", { "aria-label": label, onchange }, groups));
}

/** What the menus say. A ranker of null is all of them. A name that this report lacks is ignored. */
const currentChoice = (report) => ({
  metric: report.metrics.find(({ name }) => name === stateOf("metric")) ?? report.metrics[0],
  ranker: report.rankers.find((name) => name === stateOf("ranker")) ?? null,
  segment:
    report.segments.find(
      inSegment({ segment: stateOf("segment"), segment_value: stateOf("value") }),
    ) ?? ALL_SEARCHES,
});

const toSegment = ({ segment, segment_value }) =>
  segment === "all" ? { segment: null, value: null } : { segment, value: segment_value };

/** The changes that set the menus to a row's own metric, ranker and segment. */
const toRow = (report, row) => ({
  metric: row.metric,
  ranker: report.rankers.length > 1 && report.rankers.includes(row.ranker) ? row.ranker : null,
  ...toSegment(row),
});

function menus(report, choice) {
  const metrics = report.metrics.map((metric) => ({
    label: metric.label,
    isChosen: metric === choice.metric,
    changes: { metric: metric.name },
  }));
  const rankers = [null, ...report.rankers].map((ranker) => ({
    label: ranker ?? "All rankers",
    isChosen: ranker === choice.ranker,
    changes: { ranker },
  }));
  const segments = [ALL_SEARCHES, ...report.segments].map((each) => ({
    label: each === ALL_SEARCHES ? "All searches" : segmentLabel(each),
    group: each === ALL_SEARCHES ? null : segmentName(each.segment),
    isChosen: each === choice.segment,
    changes: toSegment(each),
  }));
  return [
    menu("Metric", metrics),
    report.rankers.length > 1 && menu("Ranker", rankers),
    menu("Segment", segments),
  ];
}
