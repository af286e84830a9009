// Small pieces that several views use.

import {h, svg} from '../lib/dom.js';

const ICONS = {
  copy: 'M6 6h8v8H6zM10 3.5V2H2v8h1.5',
  theme: 'M8 1.5a6.5 6.5 0 1 0 6.5 6.5A5 5 0 0 1 8 1.5z',
  keys: 'M1.5 4h13v8h-13zM4.5 6.7h.1m2.3 0H7m2.2 0h.1m2.2 0h.1M5.5 9.5h5',
};

export function icon(name) {
  const outline = svg('path', {d: ICONS[name]});

  return svg('svg.icon', {'viewBox': '0 0 16 16', 'aria-hidden': 'true'}, outline);
}

/** The style sheet knows the colour of each word that dacli uses, and any other is grey. */
export function badge(word, label = word) {
  return h('span.badge', {'data-tone': word}, label);
}

/** dacli's messages put commands between backticks. */
export function message(text) {
  return text.split(/`([^`]+)`/).map((part, i) => i % 2 ? h('code', part) : part);
}

export function notice(tone, text) {
  return h('p.notice', {'data-tone': tone, 'role': tone === 'error' && 'alert'}, message(text));
}

export function empty(text) {
  return h('p.empty', message(text));
}

export function command(text) {
  const attributes = {'data-action': 'copy', 'data-item': true, 'title': 'Copy'};

  return h('button.command', attributes, h('code', text), icon('copy'));
}

export function panel(title, aside, ...children) {
  const heading = h('header', h('h2', title), aside && h('div.aside', aside));

  return h('section.panel', {'data-key': title, 'aria-label': title}, heading, children);
}

/** Those of the [name, value] pairs that have a value. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value);

  return h('dl.facts', known.map(([name, value]) => h('div', h('dt', name), h('dd', value))));
}

export function textBlock(label, ...children) {
  return h('pre.text', {'tabindex': 0, 'role': 'group', 'aria-label': label}, children);
}

/** A task's ref, without its project where there is only one. */
export function shortRef(ref, state) {
  return state.projects.length > 1 ? ref : ref.replace(/^.*\//, '');
}

export function taskRef(ref, state) {
  return h('span.ref', shortRef(ref, state));
}

export function projectChooser(state, route) {
  const option = ({slug, title}) =>
    h('option', {value: slug, selected: slug === route.project}, title ?? slug);
  const choices = [{slug: '', title: 'All projects'}, ...state.projects];

  return state.projects.length > 1 &&
    h('select', {'name': 'project', 'aria-label': 'Project'}, choices.map(option));
}
