// The dependency graph, where Graphviz has placed it. Its y runs upwards, and the page's down.

import {get} from '../lib/api.js';
import {h, svg} from '../lib/dom.js';
import {count} from '../lib/format.js';
import {card} from '../parts/card.js';
import {empty, notice, projectChooser} from '../parts/common.js';

const PIXELS_PER_INCH = 72;
const EDGE_TYPES = {
  SS: 'start to start',
  FF: 'finish to finish',
  SF: 'start to finish'
};

const opened = new WeakSet();

export async function load({project}) {
  return {graph: await get('graph', {project})};
}

function point(text, height) {
  const [x, y] = text.split(',').map(Number);

  return [x, height - y];
}

function node(placed, task, height, state) {
  const [x, y] = point(placed.pos, height);
  const [wide, tall] = [placed.width, placed.height].map((inches) => inches * PIXELS_PER_INCH);
  const corner = `left: ${x - wide / 2}px; top: ${y - tall / 2}px`;

  return card(task, state, `${corner}; width: ${wide}px; height: ${tall}px`);
}

function edge(placed, {type, critical}, height) {
  const [start, ...rest] = placed.pos.split(' ').map((text) => point(text, height));

  return svg(
    'g', {'data-critical': critical, 'data-type': type},
    type in EDGE_TYPES && svg('title', EDGE_TYPES[type]),
    svg('path.curve', {d: `M${start} C${rest.join(' ')}`}),
    svg('path.head', {d: `M${rest.at(-1)} l-7,-4 v8 z`}));
}

function drawing({layout, tasks, arrows}, state) {
  const [, , width, height] = layout.bb.split(',').map(Number);
  // The critical arrows are numbered first, and drawn last so that they lie on top.
  const edges = (layout.edges ?? []).filter(({pos}) => pos).sort((x, y) => y.id - x.id);

  return h(
    'div.graph.panel',
    h('div.sheet', {style: `width: ${width}px; height: ${height}px`},
      svg(
        'svg', {width, height, 'aria-hidden': 'true'},
        edges.map((placed) => edge(placed, arrows[placed.id], height))),
      layout.objects.map((placed) => node(placed, tasks[placed.name], height, state))));
}

function omissions(graph) {
  const parts = [
    graph.unlinked && `${count(graph.unlinked, 'task')} with no open dependency either way`,
    graph.tasks_left_out &&
      `${count(graph.tasks_left_out, 'task')} with more slack or a later start`,
    graph.arrows_left_out && count(graph.arrows_left_out, 'arrow'),
  ].filter(Boolean);

  return parts.length > 0 && h('p.caption', `Not drawn: ${parts.join('; ')}.`);
}

export function render({graph}, state, route) {
  const key = graph.duration > 0 &&
    h('span.key', {'data-tone': 'critical'}, `critical path: ${count(graph.duration, 'point')}`);
  const toolbar = h('div.toolbar', h('h1', 'Dependencies'), key, projectChooser(state, route));

  if (!graph.layout) {
    const text = 'No open task depends on another. `dacli task depend` links them.';
    return [toolbar, h('div.panel', empty(text))];
  }
  return [
    toolbar,
    graph.untimed && notice('warning', `There is no critical path: ${graph.untimed}`),
    drawing(graph, state),
    omissions(graph),
  ];
}

/** A large graph opens at the start of its critical path. */
export function draw() {
  const frame = document.querySelector('.graph');
  const first = frame?.querySelector('.card');

  if (first && !opened.has(frame)) {
    opened.add(frame);
    frame.scrollTop = first.offsetTop - frame.clientHeight / 2;
  }
}
