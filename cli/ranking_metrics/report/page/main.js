// Draws every view for the reader's choice, and again whenever it changes.
//
// A view is a function of the report, the choice, and `jump`, which changes the choice and goes to
// a section. It returns its content, or nothing if this report has no use for it.

const SECTIONS = [
  { id: "answer", title: "Answer", view: answerView },
  { id: "leaderboard", title: "Leaderboard", view: leaderboardView },
  { id: "rankers", title: "Rankers", view: rankersView },
  { id: "trend", title: "Trend", view: trendView },
  { id: "changes", title: "Why it moved", view: changesView },
  { id: "segments", title: "Segments", view: segmentsView },
  { id: "experiments", title: "Experiments", view: experimentsView },
  { id: "queries", title: "Worst queries", view: worstQueriesView },
  { id: "movers", title: "Movers", view: moversView },
  { id: "findings", title: "Findings", view: findingsView },
  { id: "definitions", title: "Definitions", view: definitionsView },
];

function showReport(report) {
  const choice = { metric: report.metrics[0], ranker: null, segment: ALL_SEARCHES };
  const byId = (id) => document.getElementById(id);

  function drawViews() {
    const shown = SECTIONS.filter(
      ({ id }) => choice.metric || ["answer", "experiments", "findings"].includes(id),
    )
      .map((section) => ({ ...section, content: section.view(report, choice, jump) }))
      .filter((section) => section.content);
    fill(document.querySelector("main"), shown.map(sectionElement));
    fill(
      byId("contents-list"),
      shown.slice(1).map(({ id, title }) => link(id, title)),
    );
  }

  function choose(changes) {
    Object.assign(choice, changes);
    drawViews();
  }

  function jump(changes, section) {
    choose(changes);
    fill(byId("controls"), controls(report, choice, choose));
    byId(section)?.focus({ preventScroll: true });
    byId(section)?.scrollIntoView();
  }

  const subject = [report.about.project, report.about.surface].filter(Boolean).join(" · ");
  document.title = ["Ranking quality", subject].filter(Boolean).join(" · ");
  fill(byId("subject"), subject);
  fill(byId("notes"), notesView(report));
  fill(byId("controls"), controls(report, choice, choose));
  drawViews();
}

const sectionElement = ({ id, title, content }) =>
  h(
    "section",
    { id, tabindex: -1, "aria-label": title },
    id !== "answer" && h("h2", title),
    content,
  );

loadReport()
  .then(showReport)
  .catch((error) => {
    fill(
      document.querySelector("main"),
      empty("This report could not be read. The file may be damaged, or the browser too old."),
    );
    throw error;
  });
