// One task: where it stands, what comes next, and its runs.

import {get} from '../lib/api.js';
import {h} from '../lib/dom.js';
import {count} from '../lib/format.js';
import {taskLink} from '../lib/route.js';
import {badge, command, empty, facts, message, notice, panel, taskRef, textBlock} from '../parts/common.js';
import {evidenceList} from '../parts/evidence.js';
import {runTable} from '../parts/run_table.js';

const CRITERION_LINE = /^[-*+] \[[ xX]\] .*\n?/gm;

export async function load({ref}) {
  return {task: await get('task', {ref})};
}

function criterion({text, done}) {
  return h('li.line', h('span', message(text)), done ? badge('ok', 'met') : badge('open'));
}

function blocker({task, status}) {
  return h(
    'li.line', h('a.title', {'href': taskLink(task), 'data-item': true}, task), badge(status));
}

function list(title, items, row) {
  return items.length > 0 && panel(title, null, h('ul.rows', items.map(row)));
}

export function render({task}, state) {
  const prose = task.description?.replace(CRITERION_LINE, '').trim() || null;
  const known = facts([
    ['Priority', task.priority],
    ['Size', task.te && count(task.te, 'point')],
    ['Owner', task.owner],
    ['Stage', task.stage],
    ['Branch', task.branch && h('code', task.branch)],
    ['Pull request', task.pr],
    ...task.checks.map((check) => ['Check', h('code', check)]),
  ]);

  return [
    h('div.toolbar', h('h1', taskRef(task.ref, state), task.title), badge(task.status)),
    known,
    task.blocked && notice('warning', task.blocked),
    task.next && h('div.next', 'Next', command(task.next)),
    prose && panel('Description', null, textBlock('Description', prose)),
    list('Waits for', task.blockers, blocker),
    list('Acceptance', task.acceptance, criterion),
    panel('Runs', null, task.runs.length ? runTable(task.runs, state) : empty('None yet.')),
    task.evidence.length > 0 && panel('Evidence', null, evidenceList(task.evidence)),
    task.log && panel('Log', null, textBlock('Log', task.log.replace(/^- /gm, ''))),
  ];
}
