// One run: its transcript, brief, diff and evidence.

import {get} from '../lib/api.js';
import {h} from '../lib/dom.js';
import {capitalize, duration, moment} from '../lib/format.js';
import {link, taskLink} from '../lib/route.js';
import {vitals} from '../parts/agents.js';
import {badge, command, empty, facts, notice, taskRef, textBlock} from '../parts/common.js';
import {diff} from '../parts/diff.js';
import {evidenceList} from '../parts/evidence.js';
import {tokens} from '../parts/run_table.js';

const TAIL_LINES = 500;
const DIFF_LINES = 5000;

/** All of a short transcript. Of a long one, its end, unless a page is asked for. */
async function loadTranscript({ref, cursor}) {
  const page = await get('transcript', {ref, cursor});

  if (page.eof || cursor) return page;
  return {...await get('transcript', {ref, tail: TAIL_LINES}), isTail: true};
}

/** Colours the lines in which dacli has put a tool call or a failure. */
function highlight(text) {
  const parts = text.split(/^(\[(?:tool: |error\]|retrying\]).*)/m);
  const mark = (line) => h(line.startsWith('[tool') ? 'span.call' : 'span.failure', line);

  return parts.map((part, i) => i % 2 ? mark(part) : part);
}

function transcriptTab(page, route) {
  const go = (label, cursor) => h('a.button', {href: link({...route, cursor})}, label);
  const pager = [
    page.isTail && ['This is its end.', go('Read from the start', 0)],
    route.cursor && [!page.eof && go('Next page', page.next_cursor), go('Go to the end')],
  ].filter(Boolean);
  if (!page.transcript && !pager.length) return empty('It has printed nothing.');
  return [
    pager.length > 0 && h('div.pager', pager),
    h('div.transcript', {'data-key': route.cursor, 'data-follows': !route.cursor, 'tabindex': 0},
      h('pre.text', highlight(page.transcript ?? ''))),
  ];
}

function briefTab({text}) {
  return text ? textBlock('Brief', text) : empty('Its brief was not kept.');
}

function diffTab({text, cut, commit}) {
  if (!text) return empty('It has saved no change.');

  const lines = text.split('\n');
  const isCut = cut || lines.length > DIFF_LINES;
  return [
    isCut && h('div.pager', 'This is its start.', command(`git show ${commit}`)),
    diff(lines.slice(0, DIFF_LINES).join('\n')),
  ];
}

function evidenceTab({records, text, cut}) {
  const title = `${cut ? 'The end of what' : 'What'} the last check of this run's work printed`;

  if (!records.length && !text) return empty('No check of its work is recorded.');
  return [
    text && [h('h2', title), textBlock('Check output', text)],
    records.length > 0 && [h('h2', 'Recorded on its task'), evidenceList(records)],
  ];
}

const TABS = new Map([
  ['transcript', transcriptTab],
  ['brief', briefTab],
  ['diff', diffTab],
  ['evidence', evidenceTab],
]);

export async function load(route) {
  const {ref} = route;
  const tab = TABS.has(route.tab) ? route.tab : 'transcript';
  const run = await get('run', {ref}); // first, so that a run which ends meanwhile is loaded again
  const paper = await (tab === 'transcript' ? loadTranscript(route) : get(tab, {ref}));

  return {run, tab, paper};
}

export function isLive({run}) {
  return run.outcome === 'running';
}

function heading(run, state) {
  const agent = state.agents.find(({id}) => id === run.id);
  const ended = [['Time', run.elapsed_ms && duration(run.elapsed_ms)], ['Tokens', tokens(run)]];
  const title = run.ref ? h('a', {href: taskLink(run.ref)}, taskRef(run.ref, state), run.title)
                        : run.task_name ?? run.id;

  return [
    h('div.toolbar', h('h1', title), badge(run.outcome)),
    facts([
      ['Run', h('code', run.id)],
      ['Runtime', [run.runtime, run.model].filter(Boolean).join(' · ')],
      ['Role', run.role],
      ['Grant', run.grant],
      ['Started', moment(run.started_ms)],
      ...(agent ? vitals(agent) : ended),
      ['Change', run.change],
      ['Review', run.review],
    ]),
    [run.reason, run.blocker].filter(Boolean).map((text) => notice('warning', text)),
  ];
}

export function render({run, tab, paper}, state, route) {
  const tabLink = (name) => {
    const href = link({view: 'run', ref: route.ref, tab: name});

    return h('a', {href, 'aria-current': name === tab && 'page'}, capitalize(name));
  };

  return [
    heading(run, state),
    h('div.panel', h('nav.tabs', {'aria-label': 'Parts of the run'}, [...TABS.keys()].map(tabLink)),
      h('div.paper', {'data-key': tab}, TABS.get(tab)(paper, route))),
  ];
}
