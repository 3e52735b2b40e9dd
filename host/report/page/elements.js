// The parts of a page. Text enters the document only as text nodes, never as markup.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const main = document.querySelector("main");
const paragraph = (text) => element("p", {}, text);
const distinct = (values) => [...new Set(values)];

/** A Map from each key to the items that have it. */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function addHeader(title, subtitle) {
  document.title = `${title} - cbmon`;
  main.append(element("header", {}, element("h1", {}, title), paragraph(subtitle)));
}

/** `tiles` are pairs of a figure and its caption. */
function addTiles(tiles) {
  const tile = ([figure, caption]) =>
      element("div", {className: "tile"}, element("b", {}, figure), element("span", {}, caption));
  main.append(element("div", {className: "tiles"}, ...tiles.map(tile)));
}

function addSection(id, title, explanation, className = "") {
  const section = element("section", {id, className}, element("h2", {}, title));
  if (explanation) section.append(paragraph(explanation));
  return main.appendChild(section);
}

function addNotes(notes) {
  if (notes.length > 0) addSection("notes", "Notes", "", "wide notes").append(...notes.map(paragraph));
}

/**
 * A menu of `values`, which is left out if there is no choice. Returns a function that gives the chosen one.
 */
function addChoice(parent, name, values, changed) {
  const menu = element("select", {onchange: changed}, ...values.map((value) => element("option", {}, value)));
  if (values.length > 1) parent.append(element("label", {}, `${name} `, menu));
  return () => values[menu.selectedIndex];
}

/** Shows a long list a page at a time, through `draw`. */
class Pager {
  constructor(parent, pageSize, noun, draw) {
    Object.assign(this, {pageSize, noun, draw, items: [], first: 0});
    this.status = element("span");
    this.previous = element("button", {onclick: () => this.turnTo(this.first - pageSize)}, "Previous");
    this.next = element("button", {onclick: () => this.turnTo(this.first + pageSize)}, "Next");
    parent.append(element("div", {className: "pager"}, this.status, this.previous, this.next));
  }

  show(items) {
    this.items = items;
    this.turnTo(0);
  }

  turnTo(first) {
    const last = Math.min(first + this.pageSize, this.items.length);
    const single = this.items.length <= this.pageSize;
    const all = countOf(this.items.length, this.noun);
    this.first = first;
    this.status.textContent = single ? all : `${formatCount(first + 1)} to ${formatCount(last)} of ${all}`;
    Object.assign(this.previous, {hidden: single, disabled: first === 0});
    Object.assign(this.next, {hidden: single, disabled: last === this.items.length});
    this.draw(this.items.slice(first, last));
  }
}

/**
 * A table that sorts by any column. A column has a `title` and a `value` function. One with a `format`
 * function holds numbers, or null, which it shows as `absent`.
 */
class Table {
  constructor(parent, columns, {pageSize = 50, noun = "row", onChoose = null} = {}) {
    Object.assign(this, {columns, onChoose, rows: [], sortedBy: null, descending: false, chosen: null});
    this.headings = columns.map(
        (column) => element("th", {className: column.format ? "number" : ""},
                            element("button", {onclick: () => this.sortBy(column)}, column.title)));
    this.body = element("tbody");
    const head = element("thead", {}, element("tr", {}, ...this.headings));
    parent.append(element("div", {className: "scroll"}, element("table", {}, head, this.body)));
    const draw = (rows) => this.body.replaceChildren(...rows.map((row) => this.line(row)));
    this.pager = new Pager(parent, pageSize, noun, draw);
  }

  show(rows) {
    this.rows = rows;
    this.pager.show(this.sortedBy ? this.sorted() : rows);
  }

  choose(row) {
    this.chosen = row;
    for (const line of this.body.children) line.classList.toggle("chosen", line.row === row);
    this.onChoose(row);
  }

  sortBy(column) {
    this.descending = this.sortedBy === column && !this.descending;
    this.sortedBy = column;
    for (const heading of this.headings) heading.removeAttribute("aria-sort");
    const direction = this.descending ? "descending" : "ascending";
    this.headings[this.columns.indexOf(column)].setAttribute("aria-sort", direction);
    this.show(this.rows);
  }

  sorted() {
    const {value, format} = this.sortedBy;
    const byNumber = (x, y) => (x ?? Number.MAX_VALUE) - (y ?? Number.MAX_VALUE);
    const compare = format ? byNumber : new Intl.Collator().compare;
    return [...this.rows].sort((x, y) => (this.descending ? -1 : 1) * compare(value(x), value(y)));
  }

  line(row) {
    const cells = this.columns.map(({value, format, absent = "-"}) => {
      const text = value(row) === null ? absent : (format ?? String)(value(row));
      return element("td", format ? {className: "number"} : {title: text}, text);
    });
    const line = element("tr", {row, className: row === this.chosen ? "chosen" : ""}, ...cells);
    if (this.onChoose) {
      line.tabIndex = 0;
      line.onclick = () => this.choose(row);
      line.onkeydown = (event) => event.key === "Enter" && this.choose(row);
    }
    return line;
  }
}
