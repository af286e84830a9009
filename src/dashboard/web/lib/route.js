// Where the user is, kept in the fragment as #/view?name=value.

import {query} from './api.js';

export function currentRoute() {
  const url = new URL(location.hash.replace(/^#\/*/, '/').replaceAll('\\', ''), location.origin);

  return {...Object.fromEntries(url.searchParams), view: url.pathname.slice(1) || 'overview'};
}

export function link({view, ...parameters}) {
  return `#/${view}${query(parameters)}`;
}

/** A ref comes as a shell word, so it has quotes if its project's name needs them. */
export function taskLink(ref) {
  return link({view: 'task', ref: ref.replace(/'([^']*)'|\\(.)/g, '$1$2')});
}

export function runLink(ref) {
  return link({view: 'run', ref});
}
