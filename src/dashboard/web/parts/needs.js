// What waits for the user, each thing with its command.

import {h} from '../lib/dom.js';
import {number} from '../lib/format.js';
import {taskLink} from '../lib/route.js';

import {badge, command, empty, message, panel, taskRef} from './common.js';

function item(need, state) {
  const title =
    need.ref && h('a.title', {href: taskLink(need.ref)}, taskRef(need.ref, state), need.title);
  const text =
    need.kind === 'question' ? `${need.author} asks: ${need.text}` : message(need.text ?? '');

  return h(
    'li', {'data-key': `${need.kind} ${need.event ?? need.task}`},
    h('div.line', title, badge(need.kind)), h('p.why', text),
    need.command && command(need.command));
}

export function needsPanel(state) {
  const more = state.needs_total - state.needs.length;
  const items = state.needs.map((need) => item(need, state));

  return panel(
    'Needs you', state.needs_total > 0 && `${number(state.needs_total)} waiting`,
    items.length ? h('ul.rows', items) : empty('Nothing is waiting for you.'),
    more > 0 && h('footer', `${number(more)} more will show as you deal with these.`));
}
