// A task in small, for the board and the graph.

import {h} from '../lib/dom.js';
import {number} from '../lib/format.js';
import {taskLink} from '../lib/route.js';

import {badge, shortRef, taskRef} from './common.js';

function details(task) {
  return [
    task.priority,
    task.te && `${number(task.te)} pt`,
    task.slack > 0 && `slack ${number(task.slack)}`,
  ].filter(Boolean)
    .join(' · ');
}

function standing(task, state) {
  const {acceptance_done: done, acceptance_total: total} = task;

  if (state.agents.some((agent) => agent.task === task.id)) return badge('running');
  if (task.behind) return badge('blocked', `after ${shortRef(task.behind, state)}`);
  return total > 0 && h('span', {title: 'Criteria met'}, `${done}/${total}`);
}

export function card(task, state, style = '') {
  const attributes = {
    'href': taskLink(task.ref),
    'title': task.title,
    'data-key': task.ref,
    'data-critical': task.critical,
    'data-item': true,
    style,
  };


  return h(
    'a.card', attributes, h('span.name', taskRef(task.ref, state), task.title),
    h('span.meta', h('span', details(task)), task.critical && h('span.unseen', 'critical path'),
      standing(task, state)));
}
