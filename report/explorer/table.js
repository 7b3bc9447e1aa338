// The sortable table. It shows a page at a time, so its cost does not grow with the study.

const PAGE_ROWS = 50;

function sortedItems(items, column, sign) {
  const collator = new Intl.Collator("en", { numeric: true });
  const ranks = new Map(column.labels?.toSorted(collator.compare).map((label, rank) => [label, rank]));
  const keyed = items.map((item) => {
    const value = valueOf(column, item);
    return { item, key: sign * (column.labels ? ranks.get(column.labels[value]) : value) };
  });
  return keyed.sort((a, b) => ascending(a.key, b.key)).map(({ item }) => item);
}

class Table {
  constructor(node, onSelect) {
    Object.assign(this, { node, onSelect, order: undefined, page: 0 });
    byId("previous").onclick = () => this.turnTo(this.page - 1);
    byId("next").onclick = () => this.turnTo(this.page + 1);
  }

  // `classesOf` gives the style of an item's row.
  show(items, columns, classesOf) {
    Object.assign(this, { items, columns, classesOf });
    if (!columns.includes(this.order?.column)) this.order = undefined;
    this.sorted = this.order ? sortedItems(items, this.order.column, this.order.sign) : items;
    this.node.tHead.replaceChildren(element("tr", {}, ...columns.map((column) => this.heading(column))));
    this.turnTo(0);
  }

  heading(column) {
    const sign = this.order?.column === column ? this.order.sign : 0;
    const onclick = () => {
      this.order = { column, sign: -sign || 1 };
      this.show(this.items, this.columns, this.classesOf);
    };
    const ariaSort = ["descending", "none", "ascending"][sign + 1];
    const className = column.labels ? "" : "number";
    return element("th", { ariaSort, className }, element("button", { onclick }, column.name));
  }

  turnTo(page) {
    const pages = Math.max(1, Math.ceil(this.sorted.length / PAGE_ROWS));
    this.page = page;
    byId("page").textContent = `Page ${WHOLE.format(page + 1)} of ${WHOLE.format(pages)}`;
    byId("previous").disabled = page === 0;
    byId("next").disabled = page === pages - 1;
    const shown = this.sorted.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);
    this.node.tBodies[0].replaceChildren(...shown.map((item) => this.row(item)));
  }

  row(item) {
    const cells = this.columns.map((column) => {
      const text = textOf(column, item);
      return element("td", column.labels ? { title: text } : { className: "number" }, text);
    });
    const onclick = () => this.onSelect(item);
    const onkeydown = (event) => event.key === "Enter" && onclick();
    return element("tr", { className: this.classesOf(item), tabIndex: 0, onclick, onkeydown }, ...cells);
  }
}
