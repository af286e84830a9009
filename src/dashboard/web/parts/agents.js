// The agents that are running, and the tasks that the engine is checking.

import {h} from '../lib/dom.js';
import {bytes, compact, duration} from '../lib/format.js';
import {runLink, taskLink} from '../lib/route.js';

import {badge, empty, facts, panel, taskRef} from './common.js';

function title(job, href, state) {
  const ref = job.ref && taskRef(job.ref, state);

  return h('a.title', {href, 'data-item': true}, ref, job.title ?? job.task_name ?? job.id);
}

export function vitals(agent) {
  return [
    ['Time', agent.uptime_ms && duration(agent.uptime_ms)],
    ['Tokens', agent.output_tokens && compact(agent.output_tokens)],
    ['Memory', agent.rss_bytes && bytes(agent.rss_bytes)],
  ];
}

function agentItem(agent, state) {
  const who = [agent.runtime, agent.model, agent.role, agent.phase].filter(Boolean).join(' · ');

  return h(
    'li', {'data-key': agent.id},
    h('div.line', title(agent, runLink(agent.id), state), badge(agent.state)),
    h('div.line', h('span.who', who), facts(vitals(agent))),
    h('code.using', {title: agent.tool}, agent.tool ?? 'no tool in use'));
}

function underwayItem(job, state) {
  return h(
    'li', {'data-key': job.task},
    h('div.line', title(job, taskLink(job.ref), state), badge(job.phase)));
}

export function agentsPanel(state) {
  const items = [
    ...state.agents.map((agent) => agentItem(agent, state)),
    ...state.underway.map((job) => underwayItem(job, state)),
  ];

  return panel(
    'Live agents', state.agents.length > 0 && `${state.agents.length} running`,
    items.length ? h('ul.rows', items)
                 : empty('No agent is running. `dacli work` starts on the backlog.'));
}
