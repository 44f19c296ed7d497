// Builds elements. Text always goes in as text, so nothing in a query or a name is read as markup.

/** `tag` may name classes, as in "p.muted". Children may be nested lists, and false or null. */
function h(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(key, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(
    ...children.flat(Infinity).filter((child) => child != null && child !== false),
  );
  return element;
}

const empty = (...text) => h("p.empty", text);
const notice = (text) => h("p.notice", text);
const lead = (...text) => h("p.lead", text);
const footnote = (...text) => text.some(Boolean) && h("p.footnote", text);
