// The test suites that four npm packages ship, one for each framework that records its inputs.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, globSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { linkPackages, writeFiles } from '../lib/files.mjs';
import { toolkitModules } from '../lib/tools.mjs';
import { benchFolder } from './timing.mjs';

const JEST = 'node_modules/jest/bin/jest.js';
const VITEST = 'node_modules/vitest/vitest.mjs';
const MOCHA = 'node_modules/mocha/bin/mocha.js';
const ES6_SHIM_FILES = 'array,date,json,map,math,number,object,reflect,regexp,set,string';

const failedInJestReport = ({ testResults }) =>
  testResults.filter(({ status }) => status === 'failed').map(({ name }) => name);

/**
 * - `tests`: the files that can run here; `removed` names any others that the framework would find.
 * - `sources`: globs, and how many files of each get a mutation.
 * - `probe`: the path and the first line of a test file that a benchmark adds.
 * - `related`: the framework's own choice of files for a change, if it has one.
 * - `run` and `failed`: a whole run without jtr, and the files that its report calls failed.
 */
export const SUITES = {
  'comment-parser': {
    script: 'jest',
    configs: {
      'jest.config.cjs': `module.exports = ${JSON.stringify({
        // Jest relates only the files that are below its roots.
        roots: ['src', 'lib', 'tests', 'probes'].map((folder) => `<rootDir>/${folder}`),
        moduleNameMapper: { '^(\\..+)\\.js$': ['$1.js', '$1.ts'] },
        transform: {
          '\\.ts$': ['@swc/jest', { jsc: { transform: { useDefineForClassFields: false } } }],
        },
      })};`,
    },
    tests: 'tests/**/*.spec.{js,ts}',
    sources: { 'src/**/*.ts': Number.POSITIVE_INFINITY },
    probe: (name) => [`tests/${name}.spec.cjs`, ''],
    peer: 'jest --findRelatedTests',
    related: (file) => [JEST, '--listTests', '--findRelatedTests', file],
    run: (report) => [JEST, '--runInBand', '--json', `--outputFile=${report}`],
    failed: failedInJestReport,
  },
  zod: {
    script: 'vitest run',
    configs: {
      'vitest.config.mjs': `export default ${JSON.stringify({
        resolve: { conditions: ['@zod/source'] },
        ssr: { resolve: { conditions: ['@zod/source'] } },
        test: { include: ['src/**/*.test.ts'], pool: 'threads', testTimeout: 60_000 },
      })};`,
    },
    tests: 'src/**/*.test.ts',
    // These need the tools of zod's own repository.
    removed: 'src/**/{redos,polyfill-collision,treeshake}.test.ts',
    sources: {
      'src/v4/core/*.ts': 8,
      'src/v4/classic/*.ts': 6,
      'src/v4/mini/*.ts': 2,
      'src/v4/locales/*.ts': 2,
      'src/v3/{,helpers/}*.ts': 4,
    },
    probe: (name) => [
      `src/${name}.test.ts`,
      "import { it } from 'vitest'; import { createRequire } from 'node:module';" +
        ' const require = createRequire(import.meta.url);',
    ],
    peer: 'vitest related',
    related: (file) => [join(import.meta.dirname, 'vitest-related.mjs'), file],
    run: (report) => [VITEST, 'run', '--reporter=json', `--outputFile=${report}`],
    failed: failedInJestReport,
  },
  fastify: {
    script: "node --test 'test/*.test.js'",
    // These need no further package, and listen on loopback alone.
    tests:
      'test/{500s,als,body-limit,buffer,case-insensitive,chainable,constrained-routes,content-length,' +
      'content-type,context-config,fastify-instance,has-route,hooks.on-ready,noop-set,' +
      'nullable-validation,output-validation,pretty-print,promises,register,reply-code,request-id,' +
      'route-hooks,route.2,route.4,route.5,route.7,route.8,router-options,throw,wrap-thenable}.test.js',
    removed: 'test/**/*.test.*',
    keepsTests: true,
    sources: { 'lib/*.js': 22 },
    probe: (name) => [`test/${name}.test.js`, "const { it } = require('node:test');"],
    run: (report) => [
      ...['--test', `--test-reporter=${join(import.meta.dirname, 'failed-files.mjs')}`],
      ...[`--test-reporter-destination=${report}`, '--test-timeout=5000'],
      ...['--test-force-exit', 'test/*.test.js'],
    ],
    failed: (files) => files,
  },
  'es6-shim': {
    script: 'mocha',
    configs: {
      '.mocharc.json': {
        spec: ['*.spec', ...ES6_SHIM_FILES.split(',')].map((name) => `test/${name}.js`),
        require: ['./es6-shim.js', './es6-sham.js', './test/test_helpers.js'],
      },
    },
    tests: `test/{${ES6_SHIM_FILES}}.js`,
    sources: { 'es6-sh{a,i}m.js': 2, 'test/test_helpers.js': 1 },
    probe: (name) => [`test/${name}.spec.js`, ''],
    run: (report) => [MOCHA, '--reporter=json', `--reporter-option=output=${report}`],
    failed: ({ failures }) => failures.map(({ file }) => file),
  },
};

export const git = (root, ...args) =>
  execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
    cwd: root,
  });

/** Gives a checkout of the suite its packages. */
export async function linkSuitePackages(name, root) {
  const modules = await toolkitModules('mutants');
  rmSync(join(root, 'node_modules'), { recursive: true, force: true });
  linkPackages(modules, root);
  rmSync(join(root, 'node_modules', name));
  // npm puts a package below the suite where another one needs another version of it.
  for (const own of globSync('*', { cwd: join(modules, name, 'node_modules') })) {
    rmSync(join(root, 'node_modules', own), { force: true });
    symlinkSync(join(modules, name, 'node_modules', own), join(root, 'node_modules', own));
  }
}

/** Lays out the suite as a repository. `choose` narrows its test files, and `files` are added. */
export async function installSuite(name, root, choose = (tests) => tests, files = {}) {
  const suite = SUITES[name];
  rmSync(root, { recursive: true, force: true });
  cpSync(join(await toolkitModules('mutants'), name), root, { recursive: true });
  const find = (glob) => globSync(glob ?? [], { cwd: root }).sort();
  const removed = find(suite.removed);
  const all = find(suite.tests).filter((path) => suite.keepsTests || !removed.includes(path));
  const tests = choose(all);
  for (const path of new Set([...removed, ...all])) {
    if (!tests.includes(path)) rmSync(join(root, path));
  }
  const published = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const manifest = { ...published, scripts: { test: suite.script }, jest: undefined };
  writeFiles(root, {
    ...suite.configs,
    ...files,
    'package.json': manifest,
    '.gitignore': 'node_modules\n',
  });
  await linkSuitePackages(name, root);
  git(root, 'init', '--quiet');
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--message=start');
  return tests;
}

/** The framework's own verdict. If it cannot even report, all of `tests` have failed. */
export function failingFiles(name, root, tests, env) {
  const report = join(benchFolder, 'verdicts.json');
  rmSync(report, { force: true });
  const options = { cwd: root, env: { ...process.env, ...env }, stdio: 'ignore' };
  spawnSync(process.execPath, SUITES[name].run(report), options);
  if (!existsSync(report)) return tests;
  const failed = SUITES[name].failed(JSON.parse(readFileSync(report, 'utf8')));
  return [...new Set(failed.map((path) => relative(root, path)))];
}
