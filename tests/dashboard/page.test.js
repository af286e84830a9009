// The page in Chromium, on a real workspace. The tests are one story, and run in order.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const {after, afterEach, before, test} = require('node:test');

const {launch, MODULES} = require('./browser.js');
const {addAgent, create, dacli, serve, shared, write} = require('./workspace.js');

const MARKUP = '<img src=x onerror=alert(1)></pre><script>alert(2)</script>';
const STREAMS = ['--usage-format', 'stream-json'];
const event = (block) => JSON.stringify(
  {type: 'assistant', message: {id: 'm', usage: {output_tokens: 1234}, content: [block]}});
const PATIENT_AGENT = `
echo '${event({
  type: 'tool_use',
  name: 'Bash',
  input: {command: MARKUP}
})}'
until [ -e ${shared}/go ]; do sleep 0.05; done
echo '${event({type: 'text', text: 'Finished at last'})}'`;

let browser;
let page;
let server;
const complaints = [];

function addTask(title, size, ...flags) {
  const estimate = `${size},${size},${size}`;

  dacli('task', 'add', title, '--verify', './check.sh', '--estimate', estimate, ...flags);
}

before(async () => {
  const launching = launch();

  create();
  addAgent('fixer', `echo 42 >answer.txt; echo '${MARKUP}' | tee '<b>.txt'`, ...STREAMS);
  addAgent('meddler', 'echo "# quicker" >>check.sh');
  addAgent('patient', PATIENT_AGENT, ...STREAMS);
  addTask(`Fix ${MARKUP}`, 1);
  addTask('Speed up the check', 1);
  addTask('Choose a licence', 1);
  addTask('Long start', 5);
  addTask('Brief aside', 1);
  addTask('Join both', 2, ...['3', '4', '5'].flatMap((ref) => ['--depends-on', ref]));
  addTask('Parked errand', 1);
  dacli('work', '--task', '1', '--runtime', 'fixer');
  assert.throws(() => dacli('work', '--task', '2', '--runtime', 'meddler'), {stdout: /protected/});
  dacli('ask', `Which? ${MARKUP}`, '--about', '3');
  dacli('task', 'block', '7', '--why', 'No access');
  server = await serve();

  browser = await launching;
  page = await browser.newPage({permissions: ['clipboard-read', 'clipboard-write']});
  page.setDefaultTimeout(60 * 1000);
  page.on('pageerror', (error) => complaints.push(error.stack));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('request', (request) => {
    if (!request.url().startsWith(new URL('/', server.url).href))
      complaints.push(`fetched ${request.url()}`);
  });
  await page.goto(server.url);
});

afterEach(async () => {
  assert.equal(await page.locator('main :is(img, script)').count(), 0);
  assert.deepEqual(complaints.splice(0), []);
});

after(async () => {
  write(`${shared}/go`, '');
  await browser?.close();
  await server?.stop();
});

const region = (name) => page.getByRole('region', {name, exact: true});
const sees = (selector, text) => page.locator(selector, {hasText: text}).first().waitFor();
const column = (name) => region(name).locator('.ref').allTextContents();
const press = (key) => page.keyboard.press(key);

async function open(key, view) {
  await press(key);
  await page.locator(`[data-view=${view}]`).waitFor();
}

/** Checks names, roles and contrast. */
async function assertAccessible() {
  if (!await page.evaluate(() => 'axe' in window)) {
    await page.evaluate(fs.readFileSync(`${MODULES}/axe-core/axe.min.js`, 'utf8'));
  }
  const faults = await page.evaluate(async () => {
    const {violations} = await window.axe.run({runOnly: ['wcag2a', 'wcag2aa'], preload: false});

    return violations.flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`));
  });
  assert.deepEqual(faults, []);
}

test('what needs the user comes first, with commands that are copied by keyboard', async () => {
  await sees('h1', '1 of 7 tasks done');
  const needs = page.getByRole('region').first();
  const commands = await needs.locator('.command').allTextContents();

  assert.deepEqual(
    await needs.locator('.badge').allTextContents(), ['question', 'approval', 'parked']);
  assert.ok((await needs.textContent()).includes(`Which? ${MARKUP}`));
  assert.match(commands[0], /^dacli answer \w{26} '<answer>'$/);
  assert.deepEqual(commands.slice(1), ['dacli approve core/002', 'dacli task unblock core/007']);
  assert.equal(await page.title(), '(3) repo · dacli');

  for (const key of ['j', 'j', 'j', 'k', 'Enter']) await press(key);
  await sees('#toast', 'Copied');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), commands[1]);
});

test('the charts draw the figures, in both themes', async () => {
  await page.waitForFunction(
    () => window.Chart?.getChart('burndown') && window.Chart.getChart('spend'));
  const series = () => page.evaluate(() => window.Chart.getChart('burndown')?.data.datasets[0]);
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await series();

  assert.deepEqual(light.data, [12, 11]);
  assert.equal(await ground(), 'rgb(245, 246, 248)');
  await assertAccessible();

  await press('t');
  assert.equal(await ground(), 'rgb(14, 16, 21)');
  await page.waitForFunction(
    (old) => window.Chart.getChart('burndown').data.datasets[0].borderColor !== old,
    light.borderColor);
  await assertAccessible();
});

test('an agent shows as it starts, and its transcript as it grows, with no reload', async () => {
  const focused = () => page.evaluate(() => document.activeElement.textContent);

  dacli('spawn', '--task', '4', '--runtime', 'patient', '--detach');
  await sees('.using', `Bash: ${MARKUP}`);
  await sees('.facts', /Time.*s.*Tokens1\.2K.*Memory\d+ MiB/);
  await page.locator('.span[data-tone=running]').waitFor();
  assert.equal(await focused(), 'dacli approve core/002');

  await region('Live agents').getByRole('link').press('Enter');
  await sees('.transcript .call', MARKUP);
  write(`${shared}/go`, '');
  await sees('.transcript', 'Finished at last');
  await sees('.toolbar .badge', 'ok');
  dacli('wait');
});

test(
  'the graph marks the critical path, and places each task after those it waits for', async () => {
    await open('3', 'graph');
    const box = (title) => page.locator('.card', {hasText: title}).boundingBox();
    const [start, aside, join] = await Promise.all(['Long', 'Brief', 'Join'].map(box));

    assert.deepEqual(
      await page.locator('.card[data-critical] .ref').allTextContents(), ['004', '006']);
    assert.equal(await page.locator('.sheet g').count(), 2);
    assert.equal(await page.locator('.sheet g[data-critical]').count(), 1);
    assert.ok(start.x + start.width < join.x && aside.x + aside.width < join.x);
    await sees('.toolbar', 'critical path: 7 points');
    await sees('.card', /Brief aside.*slack 4/);
    await sees('.card', /Join both.*after 003/);

    dacli('task', 'add', 'Unsized', '--accept', 'It is done');
    await sees('.notice', 'There is no critical path: no estimate for core/008-unsized');
  });

test('the board follows hand edits, and finds tasks', async () => {
  await open('2', 'board');
  assert.deepEqual(
    await Promise.all(['Waiting', 'Ready', 'Active', 'Blocked', 'Done'].map(column)),
    [['006'], ['004', '005', '008'], ['002'], ['003', '007'], ['001']]);

  const file = '.dacli/projects/core/tasks/open/008-unsized.md';
  write(file, '---\nid: t-8\n---\n# Edited in place\n');
  await sees('.card', 'Edited in place');
  write(file, '---\nid: t-8\n<<<<<<< ours\n---\n# Broken\n');
  await sees('.notice', '008-unsized.md');
  await assertAccessible();

  await press('/');
  await page.keyboard.type('both j');
  await page.waitForFunction(() => document.querySelectorAll('.card').length === 1);
  await press('Enter');
  await open('Enter', 'task');
  await sees('h1', 'Join both');
  await sees('.next', 'dacli task status core/003');
});

test('a run has its transcript, brief, diff and evidence, all as text', async () => {
  await open('4', 'runs');
  assert.equal(await page.locator('.span').count(), 3);
  await page.locator('table').getByRole('link', {name: 'Fix'}).press('Enter');
  await sees('.transcript', MARKUP);
  await press(']');
  await sees('[aria-label=Brief]', `Fix ${MARKUP}`);
  await press(']');
  await sees('.file header', '<b>.txt');
  assert.deepEqual(
    await page.locator('.added, .removed').allTextContents(), [`+${MARKUP}`, '-41', '+42']);
  await assertAccessible();
  await press(']');
  await sees('.evidence', /\.\/check\.sh.*passed.*Without the change.*failed/);
  await sees('[aria-label="Check output"]', '42');
});

test('a long transcript opens at its end, and is read in pages', async () => {
  const lines = async () => (await page.locator('.transcript').textContent()).trim().split('\n');
  const go = async (name, text) => {
    await page.getByRole('link', {name}).click();
    await sees('.transcript', text);
    return lines();
  };

  addAgent('talker', `seq -f '%0100.0f.' 3000`);
  const {id} = JSON.parse(dacli('spawn', '--task', '5', '--runtime', 'talker', '--json'));
  await page.evaluate((ref) => location.hash = `#/run?ref=${ref}`, id);
  await sees('.transcript', '03000.');
  assert.equal((await lines()).length, 500);
  const pages = [...await go('Read from the start', '00001.'), ...await go('Next page', '03000.')];
  assert.deepEqual(pages.map(Number), Array.from({length: 3000}, (_, i) => i + 1));
});

test('with several projects, the board shows the chosen one', async () => {
  dacli('project', 'add', 'Manual');
  dacli('task', 'add', 'Write it', '--project', 'manual', '--accept', 'It is written');
  await open('2', 'board');
  await page.getByLabel('Project').selectOption('manual');
  await page.locator('.card', {hasText: 'Join both'}).waitFor({state: 'detached'});
  assert.deepEqual(await page.locator('.card .ref').allTextContents(), ['manual/001']);
  await page.getByLabel('Project').blur();
});

test('no view is wider than a telephone', async () => {
  await page.setViewportSize({width: 360, height: 700});
  for (const [i, view] of ['overview', 'board', 'graph', 'runs'].entries()) {
    await open(`${i + 1}`, view);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
  }
});

test('the page says when the server has stopped', async () => {
  page.removeAllListeners('console'); // which now reports each failed request
  assert.equal(await server.stop(), 0);
  await sees('[role=alert]', 'The dashboard has stopped');
});
