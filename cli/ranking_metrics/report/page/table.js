// Tables. On a phone each row becomes a card, whose cells are labelled from `data-label`.
//
// A column is {label, cell, kind, sort}. `cell` gives a row's content, and `sort` its value to sort
// by. `kind` is "name" for what identifies the row, "number", or "plot" for a drawing.

const PAGE_ROWS = matchMedia("(max-width: 1000px)").matches ? 5 : 10;

function table(
  caption,
  columns,
  rows,
  heading = (column) => h("th", cellAttributes(column), column.label),
) {
  const body = rows.map((row) =>
    h(
      "tr",
      columns.map((column) => h("td", cellAttributes(column), column.cell(row))),
    ),
  );
  return h(
    "table",
    h("caption.unseen", caption),
    h("thead", h("tr", columns.map(heading))),
    h("tbody", body),
  );
}

const cellAttributes = (column) => ({ class: column.kind, "data-label": column.label });

/** A table that sorts by its headings and grows on request. With `searchText`, it has a search box. */
function browsableTable(caption, columns, rows, searchText = null) {
  const view = { search: "", column: null, sign: 1, shown: PAGE_ROWS };
  const holder = h("div.sortable");
  const status = h("span", { role: "status" });
  const more = h("button", { onclick: showMore }, "Show more");

  function showMore() {
    const firstNew = view.shown;
    view.shown *= 3;
    draw();
    // The button may be gone now, so the keyboard carries on from the first new row.
    const row = holder.querySelectorAll("tbody tr")[firstNew];
    row.tabIndex = -1;
    row.focus({ preventScroll: true });
  }

  function sortBy(column) {
    view.sign = view.column === column ? -view.sign : column.kind === "number" ? -1 : 1;
    view.column = column;
    draw();
    holder.querySelector("th[aria-sort] button").focus();
  }

  function heading(column) {
    const order = view.column === column && (view.sign > 0 ? "ascending" : "descending");
    const label = column.sort
      ? h("button", { onclick: () => sortBy(column) }, column.label)
      : column.label;
    return h("th", { class: column.kind, "aria-sort": order }, label);
  }

  function compareRows(...pair) {
    const [a, b] = pair.map(view.column.sort);
    if (a == null || b == null) return (a == null) - (b == null);
    return view.sign * (typeof a === "string" ? compareText(a, b) : a - b);
  }

  function draw() {
    const found = rows.filter(
      (row) => !view.search || searchText(row).toLowerCase().includes(view.search),
    );
    if (view.column) found.sort(compareRows);
    const shown = found.slice(0, view.shown);
    fill(holder, found.length > 0 && table(caption, columns, shown, heading));
    const isWhole = shown.length === rows.length;
    fill(
      status,
      !isWhole &&
        (found.length ? `${count(shown.length)} of ${count(found.length)}` : "Nothing matches."),
    );
    more.hidden = shown.length === found.length;
  }

  function search(event) {
    Object.assign(view, { search: event.target.value.trim().toLowerCase(), shown: PAGE_ROWS });
    draw();
  }

  draw();
  const label = `Search: ${caption}`;
  return [
    searchText &&
      h("input", {
        type: "search",
        placeholder: "Search queries",
        "aria-label": label,
        oninput: search,
      }),
    holder,
    h("div.table-foot", status, more),
  ];
}

const numberColumn = (label, field, write) => ({
  label,
  kind: "number",
  cell: (row) => write(row[field]),
  sort: (row) => row[field],
});
const scoreColumn = (label, field, metric) =>
  numberColumn(label, field, (value) => score(value, metric));
const signedColumn = (label, field, metric) =>
  numberColumn(label, field, (value) => signed(value, metric));
const intervalColumn = (report, write, metric) => ({
  label: report.intervalName,
  kind: "number",
  cell: (row) => h("span.muted", interval(row, write, metric)),
});
