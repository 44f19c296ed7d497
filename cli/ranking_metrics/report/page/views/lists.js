// One query's recent result lists with their labels, the rankers side by side.

const LIST_STATUSES = {
  unjudged: "This query has no labels.",
  no_results: "Nothing was shown.",
  no_relevant: "No relevant document is known.",
};

function openLists(report, choice, { key_text: key, ranker }) {
  const ofKey = (rows = []) => rows.filter((row) => row.key_text === key);
  const slots = ofKey(report.tables.slots);
  // The baseline and the row's own ranker come first, since a phone shows two at a time.
  const place = (name) =>
    name === report.baseline ? -2 : name === ranker ? -1 : report.rankers.indexOf(name);
  const lists = ofKey(report.tables.lists).sort((a, b) => place(a.ranker) - place(b.ranker));
  const absent = report.rankers.filter((name) => !lists.some((list) => list.ranker === name));

  const cards = lists.map((list) =>
    listCard(
      report,
      choice.metric,
      list,
      slots.filter((slot) => slot.ranker === list.ranker),
    ),
  );
  const dialog = h(
    "dialog",
    {
      "aria-labelledby": "query-title",
      onclose: () => dialog.remove(),
      onclick: (event) => event.target === dialog && dialog.close(),
    },
    h(
      "div.dialog-body",
      h(
        "div.subheading",
        h("h2", { id: "query-title" }, h("bdi", queryText(key))),
        h("button", { onclick: () => dialog.close() }, "Close"),
      ),
      lists.length
        ? [
            lead(
              report.about.undated
                ? "Each ranker's top ten."
                : "Each ranker's top ten in a typical recent search, of any segment.",
            ),
            h("div.lists", { tabindex: 0, role: "group", "aria-label": "Result lists" }, cards),
            footnote(
              "Green results are relevant. A result without a label earns nothing, and neither does a repeat.",
            ),
            absent.length > 0 && footnote(`No recent list from ${listed(absent)}.`),
          ]
        : empty(whyNoLists(report)),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}

function whyNoLists({ about }) {
  if (!about.list_days.length)
    return "This report has no result lists, because the raw results could not be found.";
  const days = about.undated ? "" : ` from ${period(about.list_days[0], about.list_days.at(-1))}`;
  return `This report has no list for this query. It holds up to ${count(about.most_lists)} lists${days}, for the queries that matter most.`;
}

function listCard(report, metric, list, slots) {
  slots.sort((a, b) => a.rank - b.rank);
  const hits = `${count(slots.filter((slot) => slot.is_relevant).length)} of ${count(list.n_relevant)} relevant in the top ten`;
  const isGone = list.n_results > 0 && !slots.length;
  const remark =
    list.status === "invalid"
      ? `The list is invalid. ${list.problem}`
      : isGone
        ? "The log has no rows for its top ten."
        : (LIST_STATUSES[list.status] ?? hits);
  const item = (slot, n) => {
    const isRepeat =
      slot.doc_id != null && slots.slice(0, n).some((earlier) => earlier.doc_id === slot.doc_id);
    const label =
      slot.grade != null
        ? `grade ${Number(slot.grade.toPrecision(3))}`
        : isRepeat
          ? "repeat"
          : "no label";
    return h(
      slot.is_relevant ? "li.relevant" : "li",
      h("span.rank", slot.rank),
      h("bdi.document", slot.doc_id ?? "Result"),
      h("span.label", slot.is_relevant ? `✓ ${label}` : label),
    );
  };
  return h(
    "article.list",
    h("h3", rankerName(report, list.ranker)),
    h(
      "p",
      h("b", score(list[metric.column], metric)),
      ` ${metric.label}`,
      !report.about.undated && ` · ${shortDay(list.query_date)}`,
    ),
    h("p.muted", remark),
    h("ol", slots.map(item)),
  );
}
