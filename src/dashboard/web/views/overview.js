// What needs the user, what is running, and how it has gone.

import {get} from '../lib/api.js';
import {h} from '../lib/dom.js';
import {count, number} from '../lib/format.js';
import {agentsPanel} from '../parts/agents.js';
import {burndownPanel, drawBurndown, drawSpend, spendPanel} from '../parts/charts.js';
import {badge, panel} from '../parts/common.js';
import {needsPanel} from '../parts/needs.js';
import {legend, timeline} from '../parts/timeline.js';

const RECENT_RUNS = 12;
const STATUSES = ['done', 'active', 'blocked', 'open'];

export const ticks = true;

export async function load() {
  const [recent, burndown, spend] =
    await Promise.all([get('runs', {limit: RECENT_RUNS}), get('burndown'), get('spend')]);

  return {recent, burndown, spend};
}

function summary({counts, projects}) {
  const total = STATUSES.reduce((sum, status) => sum + counts[status], 0);
  const share = (status) =>
    counts[status] > 0 && h('i', {'data-tone': status, 'style': `flex: ${counts[status]}`});
  const key = (status) =>
    h('span.key', {'data-tone': status}, h('b', number(counts[status])), ` ${status}`);
  const loops = projects.filter((project) => project.loop);

  return h(
    'div.summary', h('h1', `${number(counts.done)} of ${count(total, 'task')} done`),
    h('div.shares', STATUSES.map(share)), h('div.keys', STATUSES.map(key)),
    loops.map(({slug, loop}) => badge('running', `loop on ${slug}: ${loop}`)));
}

export function render({recent, burndown, spend}, state) {
  return [
    summary(state),
    h('div.pair', needsPanel(state), agentsPanel(state)),
    recent && panel('Recent runs', legend(), timeline(recent.runs, state)),
    burndown && h('div.pair', burndownPanel(burndown), spendPanel(spend)),
  ];
}

export function draw({burndown, spend}) {
  if (burndown) drawBurndown(burndown);
  if (spend) drawSpend(spend);
}
