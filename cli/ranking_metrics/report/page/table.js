// The one table. It sorts, grows on request and downloads as CSV. On a phone each row is a card.
//
// A column is {label, kind, value, cell, fields}. `value` gives a row's number or text, by which it
// is sorted, searched and downloaded, and `cell` what is shown of that. `fields` maps headings to
// such values, where the download has several. `kind` is "name", "number", "words" or "plot".

const PAGE_ROWS = matchMedia("(max-width: 1000px)").matches ? 5 : 10;

/**
 * `id` names its state. `sortedBy` is the order that `rows` come in: a label, after a minus if it
 * falls. With `searched`, which gives a row's text, it has a search box. `whole` gives the columns
 * and rows of a download that holds more than is shown.
 */
function table({ id, caption, columns: offered, rows, sortedBy, searched, whole }) {
  const columns = offered.filter(Boolean);
  const [body, status] = [h("div.scroller"), h("span", { role: "status" })];
  const more = h("button", { onclick: showMore }, "Show more");
  const order = () => stateOf(`${id}.sort`) ?? sortedBy;
  const limit = () => Number(stateOf(`${id}.rows`)) || PAGE_ROWS;

  function change(name, value) {
    remember({ [`${id}.${name}`]: value || null });
    draw();
  }

  function found() {
    const words = (stateOf(`${id}.find`) ?? "").trim().toLowerCase();
    const kept = rows.filter((row) => !searched || searched(row).toLowerCase().includes(words));
    const column = columns.find(
      ({ label, value }) => value && [label, `-${label}`].includes(order()),
    );
    return column ? kept.sort(byValue(column.value, column.label === order() ? 1 : -1)) : kept;
  }

  function showMore() {
    const firstNew = limit();
    change("rows", 3 * firstNew);
    // The button may be gone now, so the keyboard carries on from the first new row.
    const row = body.querySelectorAll("tbody tr")[firstNew];
    row.tabIndex = -1;
    row.focus({ preventScroll: true });
  }

  function heading({ label, kind, value }) {
    const orders = kind === "number" ? [`-${label}`, label] : [label, `-${label}`];
    function onclick() {
      change("sort", orders[order() === orders[0] ? 1 : 0]);
      body.querySelector("th[aria-sort] button").focus();
    }
    const sorts = value && rows.length > 3;
    const direction =
      sorts && orders.includes(order()) && (order() === label ? "ascending" : "descending");
    return h(
      "th",
      { class: kind, "aria-sort": direction },
      sorts ? h("button", { onclick }, label) : label,
    );
  }

  function draw() {
    const kept = found();
    const shown = kept.slice(0, limit());
    const cell = (row) => (column) =>
      h(
        "td",
        { class: column.kind, "data-label": column.label },
        (column.cell ?? column.value)(row) ?? MISSING,
      );
    fill(
      body,
      shown.length > 0 &&
        h(
          "table",
          h("caption.unseen", caption),
          h("thead", h("tr", columns.map(heading))),
          h(
            "tbody",
            shown.map((row) => h("tr", columns.map(cell(row)))),
          ),
        ),
    );
    const tally = kept.length
      ? `${count(shown.length)} of ${count(kept.length)}`
      : "Nothing matches.";
    fill(status, shown.length < rows.length && tally);
    more.hidden = shown.length === kept.length;
  }

  draw();
  const search = searched && {
    type: "search",
    value: stateOf(`${id}.find`),
    placeholder: "Search queries",
    "aria-label": `Search: ${caption}`,
    oninput: ({ target }) => change("find", target.value),
  };
  const save = () => download(caption, asCsv(whole?.() ?? { columns, rows: found() }));
  const saver = h(
    "button.quiet",
    { onclick: save, "aria-label": `Download as CSV: ${caption}` },
    "CSV",
  );
  return h(
    "div.table",
    { "data-id": id },
    search && h("input", search),
    body,
    h("div.table-foot", status, more, saver),
  );
}

/** Missing values come last in either direction. */
const byValue =
  (value, sign = 1) =>
  (one, other) => {
    const [a, b] = [value(one), value(other)];
    if (a == null || b == null) return (a == null) - (b == null);
    return sign * (typeof a === "string" ? compareText(a, b) : a - b);
  };

function asCsv({ columns, rows }) {
  const fields = columns.flatMap(({ label, value, fields }) =>
    Object.entries(fields ?? (value ? { [label]: value } : {})),
  );
  // A spreadsheet runs a text that starts with one of these as a formula.
  const quoted = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const line = (cells) =>
    cells.map((cell) => (typeof cell === "string" ? quoted(cell) : cell)).join(",");
  const lines = [
    fields.map(([label]) => label),
    ...rows.map((row) => fields.map(([, value]) => value(row))),
  ];
  // The first character tells Excel that the file is UTF-8.
  return `\ufeff${lines.map(line).join("\r\n")}\r\n`;
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  h("a", { href, download: `${name}.csv` }).click();
  URL.revokeObjectURL(href);
}

const numberColumn = (label, field, write, metric) => {
  const value = typeof field === "string" ? (row) => row[field] : field;
  return { label, kind: "number", value, cell: (row) => write(value(row), metric) };
};

const intervalColumn = (report, write, metric) => ({
  label: report.intervalName,
  kind: "number",
  cell: (row) => h("span.muted", interval(row, write, metric)),
  fields: { "Interval from": (row) => row.ci_low, "Interval to": (row) => row.ci_high },
});
