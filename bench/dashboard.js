// For bench/dashboard: reads an address on stdin, and prints each view's median time as JSON.

const fs = require('node:fs');

const {launch} = require('../tests/dashboard/browser.js');

const LAST_DRAWN = {
  overview: 'canvas[width], body:not(:has(canvas)) .summary',
  board: '.card',
  graph: '.sheet .card',
  runs: '[data-view=runs]',
};

async function load(page, url, view) {
  await page.goto('about:blank');
  await page.goto(`${url}#/${view}`, {waitUntil: 'commit'});

  const drawn = (selector) => document.querySelector(selector) && performance.now();
  return (await page.waitForFunction(drawn, LAST_DRAWN[view], {timeout: 120000})).jsonValue();
}

async function main(url, rounds) {
  const browser = await launch();
  const page = await browser.newPage();
  const times = {first: await load(page, url, 'overview')}; // with most of the index still to make

  for (const view of Object.keys(LAST_DRAWN)) {
    const samples = [];

    while (samples.length < rounds) samples.push(await load(page, url, view));
    times[view] = samples.sort((x, y) => x - y)[Math.floor(rounds / 2)];
  }
  await browser.close();
  console.log(JSON.stringify(times));
}

main(fs.readFileSync(0, 'utf8').trim(), Number(process.argv[2]));
