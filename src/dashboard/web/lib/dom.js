// Building elements and bringing the page up to date. A string only ever becomes a text node.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'style') {
      element.style.cssText = value; // the content security policy forbids the attribute
    } else if (isShown(value)) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  element.append(...children.flat(Infinity).filter(isShown));
  return element;
}

function isShown(value) {
  return value !== undefined && value !== null && value !== false;
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split('.');
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const element = create(tag);

  element.classList.add(...classes);
  return fill(element, attributes, rest);
}

/** h('a.card', {href}, 'text', child): the attributes are optional. */
export function h(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

export function svg(selector, ...rest) {
  const create = (tag) => document.createElementNS('http://www.w3.org/2000/svg', tag);

  return build(create, selector, rest);
}

function identity(node) {
  return `${node.nodeName} ${node.dataset?.key ?? ''}`;
}

function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const {name, value} of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === 'style') {
      old.style.cssText = value;
    } else {
      old.setAttribute(name, value);
    }
  }
}

function update(old, fresh) {
  const {value} = fresh;

  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else if (!(old instanceof HTMLCanvasElement)) {
    copyAttributes(old, fresh);
    patch(old, [...fresh.childNodes]);
    if (old.matches(':is(input, select):not(:focus)')) old.value = value;
  }
}

/**
 * Gives `parent` these children, keeping each node that it has already, by its tag and data-key.
 * So focus, selection and scrolling outlast an update. A canvas is left to its chart.
 */
export function patch(parent, children) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const nodes = children.filter(isShown).map((fresh) => {
    const old = spare.get(identity(fresh))?.shift();

    if (old) update(old, fresh);
    return old ?? fresh;
  });

  for (const unused of [...spare.values()].flat()) unused.remove();
  let place = parent.firstChild;
  for (const node of nodes) {
    if (node === place) {
      place = place.nextSibling;
    } else {
      parent.insertBefore(node, place);
    }
  }
}
