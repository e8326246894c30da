// Builds elements. A string child is always a text node, so nobody's words can become markup.

const SVG = "http://www.w3.org/2000/svg";
let lastId = 0;

export const newId = () => `id${++lastId}`;

/** h("p.note", { title: "…", onclick }, "text", child). Null and false children are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElement(tag || "div"), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElementNS(SVG, tag), classes, rest);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** Draws again only when the data differs, so that a steady feed never takes the focus away. */
export function whenChanged(node, draw) {
  let shown;
  return (data) => {
    const next = JSON.stringify(data);
    if (next !== shown) fill(node, draw(data));
    shown = next;
  };
}

/** Keeps one row for each key, with whatever is typed in it. A row is { node, update(item) }. */
export function keyedRows(node, keyOf, makeRow) {
  let rows = new Map();
  return (items) => {
    const kept = new Map(
      items.map((item) => [keyOf(item), rows.get(keyOf(item)) ?? makeRow(item)]),
    );
    for (const [key, row] of rows) if (!kept.has(key)) row.node.remove();
    items.forEach((item, index) => {
      const row = kept.get(keyOf(item));
      row.update?.(item);
      if (node.children[index] !== row.node) node.insertBefore(row.node, node.children[index]);
    });
    rows = kept;
  };
}

function dress(node, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, rest);
}
