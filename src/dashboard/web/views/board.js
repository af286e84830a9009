// The tasks, in a column for each way of standing.

import {get} from '../lib/api.js';
import {h} from '../lib/dom.js';
import {capitalize, number} from '../lib/format.js';
import {link} from '../lib/route.js';
import {card} from '../parts/card.js';
import {projectChooser} from '../parts/common.js';

const MOST_CARDS = 1000;

export async function load({project, words, limit}) {
  return {board: await get('board', {project, words, limit})};
}

function remainder({total, tasks}, route) {
  const text = `${number(total - tasks.length)} more`;
  const href = link({...route, limit: Math.min(tasks.length * 4, MOST_CARDS)});

  if (total === tasks.length) return null;
  return tasks.length < MOST_CARDS ? h('a.more', {href}, text)
                                   : h('span.more', `${text}; search to find them`);
}

function column(contents, state, route) {
  const {name, total, tasks} = contents;

  return h(
    'section.column', {'aria-label': capitalize(name)},
    h('h2.key', {'data-tone': name}, capitalize(name), h('span.total', number(total))),
    tasks.map((task) => card(task, state)), remainder(contents, route));
}

export function render({board}, state, route) {
  const search = {
    'type': 'search',
    'name': 'words',
    'value': route.words,
    'placeholder': 'Find a task',
    'aria-label': 'Find a task',
    'autocomplete': 'off',
  };

  return [
    h('div.toolbar', h('h1', 'Board'), h('span.key', {'data-tone': 'critical'}, 'critical path'),
      projectChooser(state, route), h('input', search)),
    h('div.board', board.columns.map((contents) => column(contents, state, route))),
  ];
}
