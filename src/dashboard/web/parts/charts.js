// Burndown and spend, drawn by Chart.js, which is loaded when the first is needed.

import {h} from '../lib/dom.js';
import {compact, count, dollars, number, tick} from '../lib/format.js';
import {color} from '../lib/theme.js';

import {empty, panel} from './common.js';

const SERIES_COLORS = ['accent', 'teal', 'pink', 'amber', 'green', 'grey'];

function canvas(id, label) {
  return h('div.chart', h('canvas', {id, 'role': 'img', 'aria-label': label}));
}

/** Points say more than a count of tasks, but only once every task has them. */
function remainder(burndown) {
  return burndown.unsized ? {unit: 'task', left: burndown.tasks}
                          : {unit: 'point', left: burndown.points};
}

export function burndownPanel(burndown) {
  const {unit, left} = remainder(burndown);
  const summary = `${number(left.at(-1))} of ${count(left[0], unit)} left`;

  return burndown.steps ? panel('Burndown', summary, canvas('burndown', summary))
                        : panel('Burndown', null, empty('No task has been completed yet.'));
}

export function spendPanel(spend) {
  const summary = [
    `${compact(spend.output_tokens)} output tokens`,
    spend.estimated_tokens && `${compact(spend.estimated_tokens)} estimated`,
    spend.cost_usd && `${dollars(spend.cost_usd)} reported`,
    spend.unmeasured_runs && `${count(spend.unmeasured_runs, 'run')} not measured`,
  ].filter(Boolean).join(' · ');

  return spend.runtimes.length ? panel('Spend', summary, canvas('spend', summary))
                               : panel('Spend', null, empty('No run has reported its tokens yet.'));
}

function options({hasLegend}) {
  const ticks = {color: color('muted'), maxRotation: 0, maxTicksLimit: 5, autoSkipPadding: 16};
  const axis = (grid, more) => ({
    stacked: true,
    beginAtZero: true,
    border: {display: false},
    grid: {color: color('line'), drawBorder: false, drawTicks: false, display: grid},
    ticks: {...ticks, padding: 8, ...more},
  });
  const labels = {color: color('muted'), boxWidth: 9, boxHeight: 9};

  return {
    animation: false,
    maintainAspectRatio: false,
    interaction: {mode: 'index', intersect: false},
    plugins: {legend: {display: hasLegend, align: 'end', labels}},
    scales: {x: axis(false), y: axis(true, {precision: 0, callback: (value) => compact(value)})},
  };
}

async function draw(id, type, steps, datasets) {
  const element = document.getElementById(id);

  if (!element) return;
  await import('../vendor/chart.js');

  const span = steps.steps * steps.step_ms;
  const labels = datasets[0].data.map((_, i) => tick(steps.start_ms + i * steps.step_ms, span));
  const config = {type, data: {labels, datasets}, options: options({hasLegend: type === 'bar'})};
  for (const chart of Object.values(Chart.instances)) {
    if (chart.canvas === element || !chart.canvas.isConnected) chart.destroy();
  }
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  new Chart(element, config);
}

export function drawBurndown(burndown) {
  const {unit, left} = remainder(burndown);
  const line = {
    label: `${unit}s left`,
    data: left,
    fill: true,
    borderWidth: 2,
    pointRadius: 0,
    borderColor: color('accent'),
    backgroundColor: color('accent', 0.12),
  };

  draw('burndown', 'line', burndown, [line]);
}

export function drawSpend(spend) {
  const bars = ({name, output_tokens: data}, i) => ({
    label: name,
    data,
    maxBarThickness: 28,
    borderRadius: 2,
    backgroundColor: color(SERIES_COLORS[i % SERIES_COLORS.length]),
  });

  draw('spend', 'bar', spend, spend.runtimes.map(bars));
}
