// A table that sorts, filters and turns pages. A column has a `key` for the address, a `title`, the `value` that it sorts by,
// and the `lines` of a cell, each [class, text]. The filter reads those same lines, so it finds whatever is on screen.

// `tile_m=128` is a whole word: it finds neither warp_tile_m=128 nor tile_m=1280, and `pipeline=qr` does not find qr_async.
// But `tile=64x64` finds tile=64x64x32.
function wordTest(word) {
  const pattern = word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(word.includes("=") ? `${/^\w/.test(word) ? "\\b" : ""}${pattern}${/\w$/.test(word) ? "(?=x\\d|(?![.+-]?\\w))" : ""}` : pattern, "i");
}

function sortedRows(rows, column, descending) {
  const keyed = rows.map((row) => [column.value(row) ?? null, row]);
  const sign = descending ? -1 : 1;
  // Rows that lack the figure go last in both directions.
  keyed.sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : sign * ((a > b) - (a < b))));
  return keyed.map(([, row]) => row);
}

function tableCell(column, row) {
  const lines = column.lines(row).filter(([, text]) => text).map(([kind, text], index) =>
    html("div", { class: kind }, index === 0 && column.firstLine ? column.firstLine(row, breakable(text)) : breakable(text)));
  return html("td", { class: column.kind ?? "" }, lines);
}

// Its keys in the address are `prefix` with "find", "sort" and "page". `filterKeys` are the caller's own, from which `filter`
// makes a test of a row. `unseenTexts` gives what the filter also reads. Only one page of rows is in the document.
function dataTable({ prefix, label, hint, rows, columns: allColumns, firstSort, filterKeys, filter, controls, unseenTexts, rowAttributes, onDraw }) {
  const pageRows = 100;
  const mostRowsAtFullHeight = 16;
  const [findKey, sortKey, pageKey] = ["find", "sort", "page"].map((key) => prefix + key);
  const columns = allColumns.filter((column) => column.always || rows.some((row) => (column.value(row) ?? null) !== null));
  const shownTexts = new Map();
  let sorted = [];
  let found = [];
  let page = 0;

  // "ms" sorts upwards, and "-ms" downwards.
  function order() {
    const named = (key) => columns.find((column) => column.key === key);
    const column = named(view.get(sortKey).replace(/^-/, ""));
    return column ? { column, descending: view.get(sortKey).startsWith("-") } : { column: named(firstSort) ?? columns[0], descending: false };
  }

  function sortBy(column) {
    const descending = order().column === column ? !order().descending : column.descending;
    view.set({ [sortKey]: (descending ? "-" : "") + column.key, [pageKey]: "" });
  }

  function holds(row, test) {
    if (unseenTexts(row).some((text) => test.test(text))) return true;
    if (!shownTexts.has(row)) {
      let text = "";
      for (const column of columns) for (const [, line] of column.lines(row)) text += line ? `${line}\n` : "";
      shownTexts.set(row, text);
    }
    return test.test(shownTexts.get(row));
  }

  const heads = columns.map((column) =>
    html("th", { class: column.kind ?? "", scope: "col" }, html("button", { onclick: () => sortBy(column) }, column.title)));
  const body = html("tbody", {});
  const box = html("div", { class: "scrolls" }, html("table", {}, html("thead", {}, html("tr", {}, heads)), body));
  const position = html("span", { class: "position faint", role: "status" });
  const turner = (text, step) => html("button", { onclick: () => view.set({ [pageKey]: String(page + step + 1) }) }, text);
  const [previous, next] = [turner("Previous", -1), turner("Next", 1)];

  view.watch([sortKey], () => {
    const { column, descending } = order();
    sorted = sortedRows(rows, column, descending);
    heads.forEach((head, index) => head.setAttribute("aria-sort", columns[index] !== column ? "none" : descending ? "descending" : "ascending"));
  });
  view.watch([sortKey, findKey, ...filterKeys], () => {
    const tests = view.get(findKey).split(/\s+/).filter(Boolean).map(wordTest);
    found = sorted.filter(filter()).filter((row) => tests.every((test) => holds(row, test)));
  });
  view.watch([sortKey, findKey, ...filterKeys, pageKey], () => {
    const pages = Math.max(1, Math.ceil(found.length / pageRows));
    page = Math.min(Math.max(parseInt(view.get(pageKey), 10) || 1, 1), pages) - 1;
    const shown = found.slice(page * pageRows, (page + 1) * pageRows);
    refill(body, shown.map((row) => html("tr", rowAttributes?.(row) ?? {}, columns.map((column) => tableCell(column, row)))));
    const range = `${countText(page * pageRows + 1)} to ${countText(page * pageRows + shown.length)}`;
    position.textContent = shown.length ? `${range} of ${countText(found.length)}` : "No row matches";
    previous.hidden = next.hidden = pages === 1;
    previous.disabled = page === 0;
    next.disabled = page === pages - 1;
    // A box that hides only a few rows looks as if it showed them all.
    box.classList.toggle("long", shown.length > mostRowsAtFullHeight);
    box.scrollTop = 0;
    onDraw?.(shown, [...body.rows]);
  });

  const search = field(findKey, { type: "search", "aria-label": label, placeholder: hint }, { [pageKey]: "" });
  return [html("div", { class: "controls" }, search, controls, position, previous, next), box];
}

