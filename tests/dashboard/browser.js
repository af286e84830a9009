// Starts the system's Chromium, with nothing that would reach for the network.

const {execFileSync} = require('node:child_process');
const path = require('node:path');

const MODULES = path.resolve(__dirname, '../../build/dashboard/node_modules');
const {chromium} = require(`${MODULES}/playwright-core`);

function launch() {
  return chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium']).toString().trim(),
    args: ['--disable-gpu', '--disable-quic'],
  });
}

module.exports = {
  launch,
  MODULES
};
