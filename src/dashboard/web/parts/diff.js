// A patch, file by file, with its line numbers.

import {h} from '../lib/dom.js';

const KINDS = {
  '+': 'added',
  '-': 'removed',
  '@': 'hunk',
  '\\': 'hunk'
};

function lineRows(lines) {
  let before = 0;
  let after = 0;

  return lines.map((line) => {
    const kind = KINDS[line[0]] ?? 'kept';
    const start = line.match(/^@@ -(\d+)\S* \+(\d+)/);

    if (start) [before, after] = start.slice(1).map(Number);
    const numbers = {
      'data-before': (kind === 'kept' || kind === 'removed') && before++,
      'data-after': (kind === 'kept' || kind === 'added') && after++,
    };
    return h(`div.${kind}`, numbers, h('span', line));
  });
}

function file(text) {
  const lines = text.replace(/\n$/, '').split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  const body = firstHunk < 0 ? [] : lines.splice(firstHunk);
  const name = lines[0].replace(/^a\/(.*) b\/\1$/, '$1');
  const remarks = lines.slice(1).filter((line) => !/^(index|---|\+\+\+) /.test(line));
  const tally = (sign) => `${sign}${body.filter((line) => line[0] === sign).length}`;

  return h(
    'section.file',
    h('header', h('code', name), h('span.remarks', remarks.join(' · ')),
      h('span.tally', {'data-tone': 'ok'}, tally('+')),
      h('span.tally', {'data-tone': 'failed'}, tally('-'))),
    h('div.lines', lineRows(body)));
}

export function diff(patch) {
  // A line of a file always has a sign or a space before it, so it cannot pass for a heading.
  return h('div.diff', `\n${patch}`.split('\ndiff --git ').slice(1).map(file));
}
