// The runs, a page at a time, as a timeline and as a table.

import {get} from '../lib/api.js';
import {h} from '../lib/dom.js';
import {number} from '../lib/format.js';
import {link} from '../lib/route.js';
import {panel} from '../parts/common.js';
import {runTable} from '../parts/run_table.js';
import {legend, timeline} from '../parts/timeline.js';

const PAGE = 40;

export const ticks = true;

export async function load({cursor}) {
  return {page: await get('runs', {cursor, limit: PAGE})};
}

function pager({runs, total}, cursor) {
  const end = cursor + runs.length;
  const step = (label, to) => h('a.button', {href: link({view: 'runs', cursor: to})}, label);

  return [
    runs.length > 0 && h('span.key', `${number(cursor + 1)} to ${number(end)} of ${number(total)}`),
    cursor > 0 && step('Newer', Math.max(cursor - PAGE, 0)),
    end < total && step('Older', end),
  ];
}

export function render({page}, state, route) {
  return [
    h('div.toolbar', h('h1', 'Runs'), pager(page, Number(route.cursor ?? 0))),
    panel('Timeline', legend(), timeline(page.runs, state)),
    page.runs.length > 0 && h('div.panel', runTable(page.runs, state)),
  ];
}
