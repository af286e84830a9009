// For bench/dashboard: reads an address on stdin, and prints each view's wall and CPU times.

const fs = require('node:fs');

const {launch} = require('../tests/dashboard/browser.js');

const LAST_DRAWN = {
  overview: 'canvas[width], [aria-label=Burndown] .empty',
  board: '.card',
  graph: '.sheet .card',
  runs: '[data-view=runs]',
};

/** The milliseconds that each of the browser's processes has used, and the server with its own. */
async function processorTimes(session, serverPid) {
  const {processInfo} = await session.send('SystemInfo.getProcessInfo');
  const ticks = fs.readFileSync(`/proc/${serverPid}/stat`, 'utf8').split(' ').slice(13, 17);
  const times = new Map(processInfo.map(({id, cpuTime}) => [id, cpuTime * 1000]));

  return times.set(serverPid, ticks.reduce((sum, count) => sum + count * 10, 0));
}

async function load(page, url, view, readTimes) {
  const drawn = (selector) => document.querySelector(selector) && performance.now();

  await page.goto('about:blank');
  const before = await readTimes();
  await page.goto(`${url}#/${view}`, {waitUntil: 'commit'});
  const wall = await page.waitForFunction(drawn, LAST_DRAWN[view], {timeout: 120000, polling: 20});
  const used = [...await readTimes()].map(([id, ms]) => ms - (before.get(id) ?? 0));

  return [await wall.jsonValue(), used.reduce((sum, ms) => sum + ms)];
}

function median(numbers) {
  return numbers.sort((x, y) => x - y)[Math.floor(numbers.length / 2)];
}

async function main(printed, rounds, serverPid) {
  const {url} = await fetch(printed); // which opens only once
  const browser = await launch();
  const session = await browser.newBrowserCDPSession();
  const page = await browser.newPage();
  const time = (view) => load(page, url, view, () => processorTimes(session, serverPid));
  const times = {first: await time('overview')}; // with a new browser, and indexes still to make

  for (const view of Object.keys(LAST_DRAWN)) {
    const samples = [];

    while (samples.length < rounds) samples.push(await time(view));
    times[view] = [0, 1].map((i) => median(samples.map((sample) => sample[i])));
  }
  await browser.close();
  console.log(JSON.stringify(times));
}

main(fs.readFileSync(0, 'utf8').trim(), Number(process.argv[2]), process.argv[3]);
