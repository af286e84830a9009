// The checks that are recorded on a task.

import {h} from '../lib/dom.js';
import {duration} from '../lib/format.js';

import {badge, facts} from './common.js';

const BEFORE = new Map([[true, 'failed'], [false, 'passed too']]);

function short(id) {
  return id && h('code', {title: id}, String(id).replace('sha256:', '').slice(0, 12));
}

function record(check) {
  const verdict =
    check.exit_code === 0 ? badge('ok', 'passed') : badge('failed', `exit ${check.exit_code}`);
  const known = facts([
    ['Without the change', BEFORE.get(check.failed_before)],
    ['Took', check.duration_ms && duration(check.duration_ms)],
    ['Commit', short(check.commit_sha)],
    ['Tree', short(check.tree)],
    ['Output digest', short(check.artifact_hash)],
    ['Verifier', check.verifier],
    ['Reviewer', check.reviewer],
    ['Build files changed', check.build_files && [check.build_files].flat().join(', ')],
    ['Tests deleted or moved', check.removed_tests && [check.removed_tests].flat().join(', ')],
  ]);

  return h('li', h('div.line', h('code.check', check.command), verdict), known);
}

export function evidenceList(records) {
  return h('ul.rows.evidence', records.toReversed().map(record));
}
