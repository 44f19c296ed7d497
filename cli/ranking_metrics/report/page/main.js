// Draws the page from the state, and again whenever that changes.
//
// A view is a function of the report and the choice. It returns its content, or nothing if this
// report has no use for it.

const SECTIONS = [
  { id: "answer", title: "Answer", view: answerView, needsNoScores: true },
  { id: "rankers", title: "Rankers", view: rankersView },
  { id: "segments", title: "Segments", view: segmentsView },
  { id: "movers", title: "Movers", view: moversView },
  { id: "queries", title: "Worst queries", view: worstQueriesView },
  { id: "trend", title: "Trend", view: trendView },
  { id: "changes", title: "Why it moved", view: changesView },
  { id: "experiments", title: "Experiments", view: experimentsView, needsNoScores: true },
  { id: "findings", title: "Findings", view: findingsView, needsNoScores: true },
  { id: "definitions", title: "Definitions", view: definitionsView },
];

const byId = (id) => document.getElementById(id);

function drawSections(report, choice) {
  const shown = SECTIONS.filter((section) => choice.metric || section.needsNoScores)
    .map((section) => ({ ...section, content: section.view(report, choice) }))
    .filter((section) => section.content);
  const element = ({ id, title, content }) =>
    h(
      "section",
      { id, tabindex: -1, "aria-label": title },
      id !== "answer" && h("h2", title),
      content,
    );
  fill(document.querySelector("main"), shown.map(element));
  fill(
    byId("contents-list"),
    shown.slice(1).map(({ id, title }) => link({ at: id }, title)),
  );
  fill(byId("controls"), menus(report, choice));
}

/** Sections change their height, so the one that is being read is put back where it was. */
function keepingPlace(redraw) {
  const top = (id) => byId(id)?.getBoundingClientRect().top;
  const read = [...document.querySelectorAll("section")].findLast(
    ({ id }) => top(id) < innerHeight / 3,
  );
  const before = read && top(read.id);
  const focused = document.activeElement.getAttribute("aria-label");
  redraw();
  if (read && byId(read.id)) scrollBy(0, top(read.id) - before);
  [...document.querySelectorAll("select, input")]
    .find((each) => focused && each.getAttribute("aria-label") === focused)
    ?.focus({ preventScroll: true });
}

function showReport(report) {
  function draw() {
    const choice = currentChoice(report);
    if (drawnState !== sectionState()) {
      drawnState = sectionState();
      keepingPlace(() => drawSections(report, choice));
    }
    drawOpenQuery(report, choice);
  }

  const subject = [report.about.project, report.about.surface].filter(Boolean).join(" · ");
  document.title = ["Ranking quality", subject].filter(Boolean).join(" · ");
  fill(byId("subject"), subject);
  fill(byId("notes"), notesView(report));
  addEventListener("popstate", draw);
  addEventListener("statechange", draw);
  draw();
  byId(stateOf("at"))?.scrollIntoView();
}

loadReport()
  .then(showReport)
  .catch((error) => {
    fill(
      document.querySelector("main"),
      empty("This report could not be read. The file may be damaged, or the browser too old."),
    );
    throw error;
  });
