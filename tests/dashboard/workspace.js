// A real workspace to test against, and its dashboard.

const {execFileSync, spawn} = require('node:child_process');
const {once} = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const top = fs.mkdtempSync(path.join(os.tmpdir(), 'dashboard-'));
const repo = path.join(top, 'repo');
const shared = path.join(top, 'shared');

function run(program, ...words) {
  return execFileSync(program, words, {cwd: repo, encoding: 'utf8', stdio: 'pipe'});
}

function dacli(...words) {
  return run(process.env.DACLI, ...words);
}

function write(file, text) {
  const target = path.resolve(repo, file);

  fs.mkdirSync(path.dirname(target), {recursive: true});
  fs.writeFileSync(target, text, {mode: 0o755});
  return target;
}

/** ./check.sh wants answer.txt to hold 42. Agents can see the folder `shared`. */
function create() {
  write('answer.txt', '41\n');
  write('check.sh', '#!/bin/sh\ncat answer.txt\ngrep -qx 42 answer.txt\n');
  run('git', 'init', '-q', '-b', 'main');
  run('git', 'config', 'user.name', 'Operator');
  run('git', 'config', 'user.email', 'operator@example.com');
  dacli('init');
  run('git', 'add', '-A');
  run('git', 'commit', '-qm', 'Start');
  dacli('project', 'add', 'Core');
  fs.mkdirSync(shared);
  dacli('config', 'sandbox_read', shared);
}

function addAgent(name, script, ...flags) {
  const program = write(`../agents/${name}.sh`, `#!/bin/sh\n${script}\n`);

  dacli('runtime', 'add', name, '--binary', program, ...flags);
}

/** Resolves to its address, and a function that stops it and resolves to its exit code. */
async function serve(cwd = repo) {
  const child = spawn(process.env.DACLI, ['dashboard'], {cwd, stdio: ['ignore', 'pipe', 'ignore']});
  const ended = once(child, 'exit');
  const [line] = await Promise.race([once(child.stdout, 'data'), ended]);
  const stop = async () => {
    child.kill();
    return (await ended)[0];
  };

  return {url: line.toString().trim(), stop};
}

module.exports = {
  addAgent,
  create,
  dacli,
  serve,
  shared,
  write
};
