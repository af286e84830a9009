// The keyboard. Everything is also a link or a button, so these are only short cuts.

function neighbour(items, current, step) {
  const at = items.indexOf(current);

  return items[at < 0 ? 0 : at + step];
}

function moveFocus(step) {
  const items = [...document.querySelectorAll('main [data-item]')];

  neighbour(items, document.activeElement, step)?.focus();
}

function switchTab(step) {
  const tabs = [...document.querySelectorAll('.tabs a')];

  neighbour(tabs, document.querySelector('.tabs [aria-current]'), step)?.click();
}

/** `actions` has a function for each of find, theme and help. */
export function listenToKeys(actions) {
  const bindings = new Map([
    ['j', () => moveFocus(1)],
    ['k', () => moveFocus(-1)],
    [']', () => switchTab(1)],
    ['[', () => switchTab(-1)],
    ['/', actions.find],
    ['t', actions.theme],
    ['?', actions.help],
  ]);

  for (const n of [1, 2, 3, 4]) {
    bindings.set(`${n}`, () => document.querySelectorAll('#bar nav a')[n - 1].click());
  }
  document.addEventListener('keydown', (event) => {
    // AltGr, which some layouts need for brackets, arrives as Ctrl and Alt together.
    if (event.metaKey || event.ctrlKey !== event.altKey) return;
    if (event.target.matches('input, select')) {
      if (event.key === 'Escape' || (event.key === 'Enter' && event.target.matches('input'))) {
        event.preventDefault();
        moveFocus(1);
      }
    } else if (bindings.has(event.key)) {
      event.preventDefault();
      bindings.get(event.key)();
    }
  });
}
