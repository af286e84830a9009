// The bar at the top of every view.

import {h} from '../lib/dom.js';
import {capitalize, number} from '../lib/format.js';
import {link} from '../lib/route.js';

import {icon} from './common.js';

const SECTION_OF = {
  run: 'runs',
  task: 'board'
};

function tab(view, state, route) {
  const isCurrent = view === (SECTION_OF[route.view] ?? route.view);
  const needs = view === 'overview' && state?.needs_total > 0;

  return h(
    'a', {'href': link({view}), 'aria-current': isCurrent && 'page'}, capitalize(view),
    needs && h('span.count', {title: 'Things that need you'}, number(state.needs_total)));
}

function tool(action, label, picture) {
  return h('button.tool', {'data-action': action, 'aria-label': label, 'title': label}, picture);
}

export function bar(state, outage, route) {
  const tabs = ['overview', 'board', 'graph', 'runs'].map((view) => tab(view, state, route));

  return [
    h('div.brand', h('img', {src: 'icon.svg', alt: ''}), 'dacli', h('span', state?.workspace)),
    h('nav', {'aria-label': 'Views'}, tabs),
    h('div.tools',
      h('span.link', {'data-tone': outage ? 'error' : 'ok'}, outage ? 'Offline' : 'Live'),
      tool('theme', 'Light or dark', icon('theme')), tool('help', 'Keys', icon('keys'))),
  ];
}
