// For scripts/lint, which runs ESLint from the top of the project.

const MODULES = '../../build/dashboard/node_modules';
const globals = require(`${MODULES}/globals`);

module.exports = [
  require(`${MODULES}/@eslint/js`).configs.recommended,
  {
    rules : {
      'eqeqeq' : 'error',
      'no-var' : 'error',
      'prefer-const' : 'error',
      'no-shadow' : 'error'
    }
  },
  {
    files : ['src/dashboard/web/**'],
    languageOptions : {globals : {...globals.browser, Chart : 'readonly'}},
  },
  {
    ignores : ['src/**'],
    languageOptions : {sourceType : 'commonjs', globals : {...globals.node, ...globals.browser}},
  },
];
