// Runs as bars in time, one row for each task.

import {h} from '../lib/dom.js';
import {duration, moment, tick} from '../lib/format.js';
import {runLink, taskLink} from '../lib/route.js';

import {empty, taskRef} from './common.js';

const LONGEST_PAUSE = 0.08; // of the time in which something ran
const MARKS = [0, 0.25, 0.5, 0.75, 1];

function withEnd(run) {
  const elapsed = run.outcome === 'running' ? Date.now() - run.started_ms : run.elapsed_ms;

  return {...run, ended_ms: run.started_ms + Math.max(elapsed ?? 0, 1)};
}

/** The stretches in which something ran, oldest first. */
function burstsOf(runs) {
  const bursts = [];

  for (const run of runs) {
    const last = bursts.at(-1);

    if (last && run.started_ms <= last.end) {
      last.end = Math.max(last.end, run.ended_ms);
    } else {
      bursts.push({start: run.started_ms, end: run.ended_ms});
    }
  }
  return bursts;
}

/** Maps times to fractions of the width. Long pauses are cut short, lest a night hide a day. */
function scaleOf(runs) {
  const bursts = burstsOf(runs);
  const busy = bursts.reduce((sum, burst) => sum + burst.end - burst.start, 0);
  const longest = busy * Math.min(LONGEST_PAUSE, 1 / bursts.length);
  const cuts = [];
  let width = 0;

  bursts.forEach((burst, i) => {
    const pause = i ? burst.start - bursts[i - 1].end : 0;

    if (pause > longest) cuts.push({at: width + longest / 2, pause});
    burst.offset = width + Math.min(pause, longest);
    width = burst.offset + burst.end - burst.start;
  });
  return {
    span: bursts.at(-1).end - bursts[0].start,
    cuts: cuts.map(({at, pause}) => ({at: at / width, pause})),
    place(ms) {
      const burst = bursts.findLast(({start}) => start <= ms);

      return (burst.offset + ms - burst.start) / width;
    },
    time(fraction) {
      const burst = bursts.findLast(({offset}) => offset <= fraction * width);

      return burst.start + fraction * width - burst.offset;
    },
  };
}

function percent(fraction) {
  return `${(fraction * 100).toFixed(2)}%`;
}

function runBar(run, scale) {
  const left = scale.place(run.started_ms);
  const took = duration(run.ended_ms - run.started_ms);
  const label = `${run.runtime ?? 'run'}, ${run.outcome}, ${took}, from ${moment(run.started_ms)}`;
  const attributes = {
    'href': runLink(run.id),
    'title': label,
    'aria-label': label,
    'data-key': run.id,
    'data-tone': run.outcome,
    'data-item': true,
    'style': `left: ${percent(left)}; width: ${percent(scale.place(run.ended_ms) - left)}`,
  };

  return h('a.span', attributes, h('span', run.runtime));
}

function row(runs, scale, state) {
  const {task, ref, title, task_name: name} = runs[0];
  const label = ref ? h('a.title', {href: taskLink(ref)}, taskRef(ref, state), title)
                    : h('span.title', name ?? task);

  return h('li', {'data-key': task}, label, h('div.track', runs.map((run) => runBar(run, scale))));
}

function axis(scale) {
  const marks = MARKS.map((at) => h('span', tick(scale.time(at), scale.span)));
  const cuts = scale.cuts.map(
    ({at, pause}) => h('i', {style: `left: ${percent(at)}`, title: `${duration(pause)} idle`}));

  return h('div.axis', marks, cuts);
}

/** `newestFirst` are rows of api/runs. */
export function timeline(newestFirst, state) {
  if (!newestFirst.length) return empty('No agent has run yet.');

  const runs = newestFirst.toReversed().map(withEnd);
  const scale = scaleOf(runs);
  const rows = [...Map.groupBy(runs, (run) => run.task).values()];
  return h('div.timeline', h('ul', rows.map((ofTask) => row(ofTask, scale, state))), axis(scale));
}

export function legend() {
  const tones = ['running', 'ok', 'partial', 'failed'];

  return tones.map((tone) => h('span.key', {'data-tone': tone}, tone));
}
