// Numbers and times as people read them.

export const DAY_MS = 24 * 3600 * 1000;

const WHOLE = new Intl.NumberFormat('en', {maximumFractionDigits: 1});
const COMPACT = new Intl.NumberFormat('en', {notation: 'compact', maximumFractionDigits: 1});
const DOLLARS = new Intl.NumberFormat('en', {style: 'currency', currency: 'USD'});
const CLOCK = {
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23'
};
const DATE = {
  month: 'short',
  day: 'numeric'
};

const timeFormats = new Map();

export const number = WHOLE.format;
export const compact = COMPACT.format;
export const dollars = DOLLARS.format;

export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function duration(ms) {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);

  if (seconds < 1) return `${Math.round(ms)}ms`;
  if (minutes < 1) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function bytes(amount) {
  const mebibytes = amount / 2 ** 20;

  return mebibytes < 1024 ? `${Math.round(mebibytes)} MiB` : `${number(mebibytes / 1024)} GiB`;
}

/** Making a format takes far longer than using it. */
function formatTime(ms, options) {
  const key = JSON.stringify(options);

  if (!timeFormats.has(key)) timeFormats.set(key, new Intl.DateTimeFormat('en', options));
  return timeFormats.get(key).format(ms);
}

export function moment(ms) {
  return formatTime(ms, {...DATE, ...CLOCK, second: '2-digit'});
}

/** As much of a time as tells apart the marks of an axis that covers `spanMs`. */
export function tick(ms, spanMs) {
  const format = (options) => formatTime(ms, options);

  if (spanMs < 10 * 60 * 1000) return format({...CLOCK, second: '2-digit'});
  if (spanMs < DAY_MS) return format(CLOCK);
  if (spanMs < 24 * DAY_MS) return format({...DATE, ...CLOCK});
  // The server's steps of a day or more begin at midnight in UTC.
  return format({...DATE, year: spanMs > 300 * DAY_MS ? 'numeric' : undefined, timeZone: 'UTC'});
}

export function capitalize(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
