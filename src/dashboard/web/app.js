// Keeps the page in step with the route and the live picture.
//
// A view has load(route), which asks the server for what the picture lacks, and
// render(data, state, route). It is loaded again when the workspace changes. It may also have
// draw(data), for its charts; `ticks`, to be rendered with every picture; and isLive(data), to be
// loaded with every picture.

import {follow} from './lib/api.js';
import {h, patch} from './lib/dom.js';
import {listenToKeys} from './lib/keys.js';
import {currentRoute, link} from './lib/route.js';
import {startTheme, toggleTheme} from './lib/theme.js';
import {bar} from './parts/bar.js';
import {notice} from './parts/common.js';
import * as board from './views/board.js';
import * as graph from './views/graph.js';
import * as overview from './views/overview.js';
import * as run from './views/run.js';
import * as runs from './views/runs.js';
import * as task from './views/task.js';

const VIEWS = new Map(Object.entries({overview, board, graph, runs, run, task}));
const REST_FACTOR = 4; // so that reloading a large view leaves the server mostly idle
const TOAST_MS = 1600;

let state = null;
let outage = null;
let shown = null; // {route, view, data or error}
let drawn = null;
let loading = null;
let isOutdated = false;
let toastTimer;

function content({route, view, data, error}) {
  const warnings = new Set(Object.values(data ?? {}).flatMap((answer) => answer?.warnings ?? []));

  return h(
    'div.view', {'data-key': `${route.view} ${route.ref}`, 'data-view': route.view},
    [...warnings].map((text) => notice('warning', text)),
    error ? notice('error', error.message) : view.render(data, state, route));
}

function render() {
  const needs = state?.needs_total ? `(${state.needs_total}) ` : '';

  document.title = state ? `${needs}${state.workspace} · dacli` : 'dacli';
  patch(document.getElementById('bar'), bar(state, outage, currentRoute()));
  patch(document.getElementById('outage'), [outage && notice('error', outage.message)]);
  if (!state || !shown || (shown === drawn && !shown.view.ticks)) return;
  patch(document.getElementById('content'), [content(shown)]);
  if (shown.data && shown !== drawn) shown.view.draw?.(shown.data);
  drawn = shown;
}

async function load() {
  const route = currentRoute();
  const view = VIEWS.get(route.view) ?? overview;
  const began = performance.now();
  const attempt = loading = {route, view};

  isOutdated = false;
  if (!shown && view === overview) {
    shown = {route, view, data: {}}; // what needs the user does not wait for the charts
    render();
  }
  await view.load(route).then((data) => attempt.data = data, (error) => attempt.error = error);
  if (loading !== attempt) return;

  const hasMoved = shown && (shown.view !== view || shown.route.ref !== route.ref);
  shown = attempt;
  render();
  if (hasMoved) {
    document.querySelector('main').focus();
    scrollTo(0, 0);
  }
  setTimeout(() => {
    if (loading !== attempt) return;
    loading = null;
    if (isOutdated) load();
  }, (performance.now() - began) * REST_FACTOR);
}

/** An agent's task is known only once its record is written, which is no change of revision. */
function revisionOf(picture) {
  return [picture.revision, picture.agents.map((agent) => [agent.id, agent.task])].join();
}

function onState(next) {
  const isLive = shown?.data && shown.view.isLive?.(shown.data);

  if (!state || outage || isLive || revisionOf(state) !== revisionOf(next)) isOutdated = true;
  state = next;
  outage = null;
  render();
  if (isOutdated && !loading) load();
}

function onOutage(error) {
  outage = error;
  render();
}

function redraw() {
  drawn = null;
  render();
}

function toast(text) {
  const element = document.getElementById('toast');

  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.textContent = '', TOAST_MS);
}

const ACTIONS = {
  copy: (button) => navigator.clipboard.writeText(button.querySelector('code').textContent)
                      .then(() => toast('Copied'), () => toast('The browser refused to copy')),
  async find() {
    if (currentRoute().view !== 'board') {
      history.pushState(null, '', link({view: 'board'}));
      await load();
    }
    document.querySelector('input[name=words]')?.focus();
  },
  help() {
    const dialog = document.getElementById('keys');

    dialog.open ? dialog.close() : dialog.showModal();
  },
  theme() {
    toggleTheme();
    redraw();
  },
};

document.addEventListener('click', ({target}) => {
  const button = target.closest('[data-action]');

  if (button) ACTIONS[button.dataset.action](button);
});
document.addEventListener('input', ({target}) => {
  history.replaceState(null, '', link({...currentRoute(), [target.name]: target.value}));
  load();
});
addEventListener('hashchange', load);
listenToKeys(ACTIONS);
startTheme(redraw);
follow(onState, onOutage);
