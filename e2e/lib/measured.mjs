// One small project for each way to measure coverage. Each asks for coverage in a folder of its
// own, leaves a source out, and has a threshold that it misses.
import { readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { createProject } from './project.mjs';

const SOURCES = {
  sign: `function sign(n) {
  // Zero counts as positive.

  if (n < 0) {
    return 'minus';
  }
  return 'plus';
}

function doubled(numbers) {
  return numbers.map((n) => {
    return n * 2;
  });
}

function unused() {
  return 'never';
}
`,
  only: 'function only() {\n  return 1;\n}\n',
  idle: 'function idle() {\n  return 2;\n}\n',
  hidden: 'function hidden() {\n  return 3;\n}\n',
  unloaded: 'function unloaded() {\n  return 4;\n}\n',
};

const TESTS = {
  a: [
    ['sign', 'only', 'hidden'],
    `it('minus', () => assert.equal(sign(-1), 'minus'));
it('calls the others', () => assert.equal(only() + hidden(), 4));`,
  ],
  b: [
    ['sign', 'idle'],
    `it('plus', () => assert.equal(sign(1), 'plus'));
it('doubles', () => assert.deepEqual(doubled([1]), [process.env.BREAK ? 3 : 2]));`,
  ],
};

const namesIn = (source) =>
  [...SOURCES[source].matchAll(/^function (\w+)/gm)].map(([, name]) => name).join(', ');

/** `head` declares `it`; it and `isCommonJs` decide the kind of modules. */
function codeOf({ head = '', isCommonJs, extension = 'js' }) {
  const load = (names, from) =>
    isCommonJs ? `const ${names} = require('${from}');` : `import ${names} from '${from}';`;
  const types = extension === 'ts' ? 'interface Erased {\n  n: number;\n}\n\n' : '';
  const sources = Object.entries(SOURCES).map(([name, text]) => [
    `src/${name}.${extension}`,
    `${types}${text}\n${isCommonJs ? 'module.exports =' : 'export'} { ${namesIn(name)} };\n`,
  ]);
  const tests = Object.entries(TESTS).map(([name, [imports, body]]) => [
    `test/${name}.test.js`,
    [
      `${head} ${load('assert', 'node:assert')}`,
      imports.map((one) => load(`{ ${namesIn(one)} }`, `../src/${one}.${extension}`)).join(' '),
      `${body}\n`,
    ].join('\n'),
  ]);
  return Object.fromEntries([...sources, ...tests]);
}

const manifest = (test, more) => ({ 'package.json': { scripts: { test }, ...more } });
const MODULE = { type: 'module' };
const BIN = 'node_modules/.bin';

const jest = (version, toolkit, provider) => ({
  name: `Jest ${version} with ${provider}`,
  options: { toolkit },
  isCommonJs: true,
  files: manifest(`jest --coverage --coverageProvider=${provider}`, {
    jest: {
      collectCoverage: true,
      collectCoverageFrom: ['src/*.js', '!src/hidden.js'],
      coverageThreshold: { global: { lines: 100 } },
    },
  }),
  native: `${BIN}/jest -i --coverageProvider=${provider} --coverageReporters=json-summary --coverageDirectory=$OUT`,
  flag: '--coverage',
});

const vitest = (version, toolkit, provider) => ({
  name: `Vitest ${version} with ${provider}`,
  options: { toolkit },
  head: "import { it } from 'vitest';",
  extension: 'ts',
  files: {
    ...manifest('vitest --coverage.exclude=src/hidden.ts', MODULE),
    'vitest.config.js': `export default { test: { coverage: {
      enabled: true, provider: '${provider}', include: ['src/*.ts'], thresholds: { lines: 100 } } } };`,
  },
  native: `${BIN}/vitest run --coverage.exclude=src/hidden.ts --coverage.reporter=json-summary --coverage.reportsDirectory=$OUT`,
  flag: '--coverage.enabled',
});

const NODE_TEST = "import { it } from 'node:test';";
const node = (version, flags) => ({
  name: `Node ${version}`,
  options: { node: version },
  head: NODE_TEST,
  files: manifest(`node --test --experimental-test-coverage ${flags}`, MODULE),
  native: `node --test --experimental-test-coverage ${flags} --test-reporter=lcov --test-reporter-destination=$OUT/lcov.info`,
  flag: '--experimental-test-coverage',
  cannotExclude: version === 20,
});

const C8_FLAGS = '--all -n src -x src/hidden.js';
const c8 = (name, toolkit, command, more) => ({
  name,
  options: { toolkit },
  files: {
    ...manifest(`c8 ${C8_FLAGS} ${command}`, MODULE),
    '.c8rc.json': { 'check-coverage': true, lines: 100 },
  },
  native: `PATH=$PATH:${BIN} c8 ${C8_FLAGS} -r json-summary -o $OUT ${command}`,
  flag: 'c8.js',
  ...more,
});

const inFullTier = (variant) => ({ ...variant, name: `${variant.name} @full` });

export const measured = [
  inFullTier(jest(29, 'previous', 'v8')),
  { ...jest(30, 'current', 'babel'), isMain: true },
  inFullTier(vitest(3, 'previous', 'v8')),
  inFullTier(vitest(4, 'middle', 'istanbul')),
  { ...vitest(5, 'current', 'v8'), isMain: true },
  inFullTier(vitest(5, 'current', 'istanbul')),
  inFullTier(node(20, '')),
  {
    ...node(
      24,
      "--test-coverage-exclude=src/hidden.js --test-coverage-exclude='test/*' --test-coverage-lines=100",
    ),
    isMain: true,
  },
  inFullTier(c8('Node 24 under c8 10', 'previous', 'node --test', { head: NODE_TEST })),
  c8('Mocha 12 under c8 12', 'current', 'mocha', { isMain: true }),
  inFullTier(c8('Jasmine under c8 12', 'jasmine-ava', 'jasmine test/*.js')),
  inFullTier(
    c8('AVA under c8 12', 'jasmine-ava', 'ava --timeout=2m', {
      head: "import test from 'ava'; const it = (title, body) => test(title, (t) => t.notThrows(body));",
    }),
  ),
  {
    name: 'Rstest',
    options: { toolkit: 'current' },
    head: "import { it } from '@rstest/core';",
    extension: 'ts',
    files: {
      ...manifest('rstest --coverage.exclude=src/hidden.ts', MODULE),
      'rstest.config.js':
        "export default { coverage: { enabled: true, include: ['src/*.ts'], thresholds: { lines: 100 } } };",
    },
    native: `${BIN}/rstest run --coverage.exclude=src/hidden.ts --coverage.reporters=json-summary --coverage.reportsDirectory=$OUT`,
    flag: '--coverage.enabled',
    isMain: true,
  },
  {
    name: 'Bun',
    options: { runtimes: ['bun'] },
    head: "import { it } from 'bun:test';",
    extension: 'ts',
    files: {
      ...manifest('bun test', MODULE),
      'setup.js': '',
      'bunfig.toml': `[test]\npreload = ["./setup.js"]\ncoverage = true\ncoverageReporter = ["lcov"]
coverageDir = "coverage"\ncoverageThreshold = { lines = 1.0 }
coveragePathIgnorePatterns = ["src/hidden.ts", "setup.js"]\n`,
    },
    native: 'bun test; mv coverage/lcov.info $OUT',
    flag: '--coverage',
    isMain: true,
  },
  {
    name: 'Deno',
    options: { runtimes: ['deno'] },
    head: 'const it = (name, body) => Deno.test(name, body);',
    extension: 'ts',
    files: {
      'deno.json': { tasks: { test: 'deno test --no-check --allow-env --coverage=coverage' } },
    },
    native: 'deno test --no-check --allow-env --coverage=$OUT',
    flag: '--coverage',
    cannotExclude: true,
    isMain: true,
  },
];

export const createMeasuredProject = (variant, files) =>
  createProject(
    { ...codeOf(variant), ...variant.files, 'coverage/own.txt': 'kept', ...files },
    variant.options,
  );

const KINDS = { lines: 'L', branches: 'BR', functions: 'FN' };
const sharesOf = (get) => Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, get(kind)]));
const share = ({ covered, total }) => `${covered}/${total}`;

function readLcov(text) {
  return text
    .split('end_of_record')
    .filter((record) => record.includes('SF:'))
    .map((record) => {
      const value = (key) => new RegExp(`^${key}:(.*)$`, 'm').exec(record)?.[1] ?? 0;
      return [
        value('SF'),
        sharesOf((kind) => `${value(`${KINDS[kind]}H`)}/${value(`${KINDS[kind]}F`)}`),
      ];
    });
}

/** What the framework says without jtr: `{ path: { lines: '3/4', … } }`. */
export async function nativeShares(project, { native }) {
  const out = join(project.home, 'native');
  const run = await project.shell(`mkdir $OUT; ${native}; ls $OUT`, { env: { OUT: out } });
  const read = (name) => readFileSync(join(out, name), 'utf8');
  if (!/lcov\.info|coverage-summary/.test(run.stdout)) throw new Error(run.stdout + run.stderr);
  const entries = run.stdout.includes('lcov.info')
    ? readLcov(read('lcov.info'))
    : Object.entries(JSON.parse(read('coverage-summary.json')))
        .filter(([path]) => path !== 'total')
        .map(([path, summary]) => [path, sharesOf((kind) => share(summary[kind]))]);
  const inProject = (path) => relative(project.root, resolve(project.root, path));
  return Object.fromEntries(entries.map(([path, shares]) => [inProject(path), shares]));
}

/** The same, from jtr's `coverage` event. */
export const reportedShares = ({ files }) =>
  Object.fromEntries(files.map((file) => [file.file, sharesOf((kind) => share(file[kind]))]));
