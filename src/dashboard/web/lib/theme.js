// Light or dark: the system's choice, until the user makes one.

const root = document.documentElement;
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

export function startTheme(onChange) {
  root.dataset.theme = localStorage.getItem('theme') ?? '';
  systemIsDark.addEventListener('change', onChange);
}

export function toggleTheme() {
  const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : systemIsDark.matches;

  root.dataset.theme = isDark ? 'light' : 'dark';
  localStorage.setItem('theme', root.dataset.theme);
}

/** The present value of one of the style sheet's colours, for a canvas. */
export function color(name, opacity = 1) {
  const probe = document.getElementById('toast');

  probe.style.caretColor = `var(--${name})`;
  return getComputedStyle(probe).caretColor.replace(/^rgb\((.*)\)$/, `rgba($1, ${opacity})`);
}
