// Runs in a table.

import {h} from '../lib/dom.js';
import {compact, duration, moment} from '../lib/format.js';
import {runLink} from '../lib/route.js';

import {badge, taskRef} from './common.js';

export function tokens({output_tokens: amount, tokens_are: caveat}) {
  if (amount === undefined) return '';
  return caveat ? `${compact(amount)} (${caveat})` : compact(amount);
}

function row(run, state) {
  const task = run.ref ? [taskRef(run.ref, state), run.title] : h('code', run.id);

  return h(
    'tr', {'data-key': run.id},
    h('td', h('a.title', {'href': runLink(run.id), 'data-item': true}, task)),
    h('td', badge(run.outcome)), h('td.wide', run.runtime), h('td.wide', run.change),
    h('td.wide.figure', tokens(run)), h('td.figure', run.elapsed_ms && duration(run.elapsed_ms)),
    h('td.wide.figure', moment(run.started_ms)));
}

export function runTable(runs, state) {
  const heading =
    h('tr', h('th', 'Run'), h('th', 'Outcome'), h('th.wide', 'Runtime'), h('th.wide', 'Change'),
      h('th.wide.figure', 'Tokens'), h('th.figure', 'Time'), h('th.wide.figure', 'Started'));

  return h('table.runs', h('thead', heading), h('tbody', runs.map((run) => row(run, state))));
}
