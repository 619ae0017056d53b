// The public suites hardly use data, folders or variables. So the benchmark adds a test file for
// each way of using them, in which no string spells out what is used.
const HELPER = `
const fs = require('node:fs');
const at = (...parts) => require('node:path').join(__dirname, ...parts);
module.exports = {
  read: (name) => fs.readFileSync(at('data', name + '.txt'), 'utf8'),
  has: (name) => fs.existsSync(at('data', name + '.flag')),
  list: (name) => fs.readdirSync(at(name)).join(),
  variable: (name) => String(process.env['PROBE_' + name]),
  setting: (name) => require('node:util').parseEnv(fs.readFileSync(at('.env'), 'utf8'))[name],
  load: (name) => require(at('rules', name)),
  ask: (name) => String(require('node:child_process').execFileSync(process.execPath, [at('tool.cjs'), name])),
};
`;

const CHECKS = {
  data: "read('price'), '3'",
  absent: "has('closed'), false",
  folder: "list('cases'), 'a,b'",
  variable: "variable('MODE'), 'undefined'",
  setting: "setting('REGION'), 'north'",
  module: "load('tax'), 7",
  child: "ask('stock'), '9'",
};

/** `place(name)` gives a test file's path and its first line. */
export function probeFiles(place) {
  const tests = Object.entries(CHECKS).map(([name, check]) => {
    const [path, head] = place(`probe-${name}`);
    const helper = "require('../probes/helper.cjs')";
    return [
      path,
      `${head}\nit('${name}', () => require('node:assert').equal(${helper}.${check}));`,
    ];
  });
  return {
    tests: tests.map(([path]) => path),
    files: {
      ...Object.fromEntries(tests),
      'probes/package.json': {},
      'probes/helper.cjs': HELPER,
      'probes/tool.cjs': "process.stdout.write(require('./helper.cjs').read(process.argv[2]));",
      'probes/.env': 'REGION=north',
      'probes/data/price.txt': '3',
      'probes/data/stock.txt': '9',
      'probes/cases/a': '',
      'probes/cases/b': '',
      'probes/rules/tax/index.js': 'module.exports = 7;',
    },
  };
}

/** Each breaks one of those tests. A change without `text` or `env` deletes its file. */
export const PROBE_CHANGES = [
  { kind: 'data', file: 'probes/data/price.txt', text: '4' },
  { kind: 'data', file: 'probes/data/price.txt' },
  { kind: 'data', file: 'probes/data/closed.flag', text: '' },
  { kind: 'data', file: 'probes/data/stock.txt', text: '8' },
  { kind: 'folder', file: 'probes/cases/c', text: '' },
  { kind: 'folder', file: 'probes/cases/a' },
  { kind: 'variable', env: { PROBE_MODE: 'strict' } },
  { kind: 'variable', file: 'probes/.env', text: 'REGION=south' },
  { kind: 'module', file: 'probes/rules/tax/index.js', text: 'module.exports = 8;' },
  { kind: 'module', file: 'probes/rules/tax.js', text: 'module.exports = 8;' },
];
