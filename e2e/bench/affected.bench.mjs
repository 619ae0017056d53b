// Breaks sources of two npm packages, one at a time, and checks which test files jtr picks.
import { spawnSync } from 'node:child_process';
import { cpSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { linkPackages, writeFiles } from '../lib/files.mjs';
import { parseJsonLines } from '../lib/process.mjs';
import { jtrPath, toolkitModules } from '../lib/tools.mjs';
import { createShuffler, functionsOf, MUTATIONS } from './mutations.mjs';
import { benchFolder, measure } from './timing.mjs';

const SEED = Number(process.env.JTR_SEED ?? 1);
const LEAST_MUTATIONS = 20;
const LEAST_SPEEDUP = 10;

const JEST = 'node_modules/jest/bin/jest.js';
const VITEST = 'node_modules/vitest/vitest.mjs';

const SUITES = {
  'comment-parser': {
    script: 'jest',
    configs: {
      'jest.config.cjs': `module.exports = ${JSON.stringify({
        // Jest relates only the files that are below its roots.
        roots: ['<rootDir>/src', '<rootDir>/lib', '<rootDir>/tests'],
        moduleNameMapper: { '^(\\..+)\\.js$': ['$1.js', '$1.ts'] },
        transform: {
          '\\.ts$': ['@swc/jest', { jsc: { transform: { useDefineForClassFields: false } } }],
        },
      })};`,
    },
    tests: 'tests/**/*.spec.{js,ts}',
    // Globs, and how many files of each get a mutation.
    sources: { 'src/**/*.ts': Number.POSITIVE_INFINITY },
    peer: 'jest --findRelatedTests',
    related: (file) => [JEST, '--listTests', '--findRelatedTests', file],
    run: (report) => [JEST, '--runInBand', '--json', `--outputFile=${report}`, '--runTestsByPath'],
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
      'src/v4/core/*.ts': 3,
      'src/v4/classic/*.ts': 3,
      'src/v4/locales/*.ts': 1,
      'src/v3/*.ts': 1,
    },
    peer: 'vitest related',
    related: (file) => [join(import.meta.dirname, 'vitest-related.mjs'), file],
    run: (report) => [VITEST, 'run', '--reporter=json', `--outputFile=${report}`],
  },
};

async function install(name, suite) {
  const modules = await toolkitModules('mutants');
  const root = join(benchFolder, 'affected', name);
  rmSync(root, { recursive: true, force: true });
  cpSync(join(modules, name), root, { recursive: true });
  for (const path of globSync(suite.removed ?? [], { cwd: root })) rmSync(join(root, path));
  mkdirSync(join(root, '.git'));
  const published = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const manifest = { ...published, scripts: { test: suite.script }, jest: undefined };
  writeFiles(root, { ...suite.configs, 'package.json': manifest });
  linkPackages(modules, root);
  rmSync(join(root, 'node_modules', name));
  return root;
}

/** The framework's own verdict: those of `files` that fail. */
function failuresAmong(root, suite, files, ...flags) {
  if (files.length === 0) return [];
  const report = join(benchFolder, 'affected', 'report.json');
  rmSync(report, { force: true });
  const [entry, ...args] = suite.run(report);
  const paths = files.map((file) => join(root, file));
  spawnSync(process.execPath, [entry, ...flags, ...args, ...paths], { cwd: root, stdio: 'ignore' });
  const results = JSON.parse(readFileSync(report, 'utf8')).testResults;
  if (flags.length === 0 && results.length !== files.length) {
    throw new Error(`${results.length} of ${files.length} files ran in ${root}`);
  }
  return results
    .filter(({ status }) => status === 'failed')
    .map(({ name }) => relative(root, name));
}

function decide(root, argv, cache) {
  const { ms, output } = measure({
    cwd: root,
    argv,
    env: { ...process.env, JTR_CACHE_DIR: cache },
  });
  return { ms, stdout: readFileSync(output, 'utf8') };
}

function askJtr(root, file, cache) {
  const argv = [jtrPath, 'run', '--related', file, '--dry-run', '--json'];
  const { ms, stdout } = decide(root, argv, cache);
  const picked = parseJsonLines(stdout).filter(({ event }) => event === 'picked');
  return { ms, files: picked.map((line) => line.file) };
}

function askPeer(root, suite, file) {
  const { ms, stdout } = decide(root, [process.execPath, ...suite.related(file)]);
  return { ms, files: stdout.split('\n').filter((line) => line.startsWith(root)) };
}

function chooseMutations(root, suite) {
  const shuffle = createShuffler(SEED);
  const hasFunctions = (file) => functionsOf(readFileSync(join(root, file), 'utf8')).length > 0;
  const kinds = Object.keys(MUTATIONS);
  return Object.entries(suite.sources)
    .flatMap(([glob, count]) =>
      shuffle(globSync(glob, { cwd: root }).sort().filter(hasFunctions)).slice(0, count),
    )
    .map((file, index) => ({ file, kind: kinds[index % kinds.length] }));
}

function tryMutation({ root, suite, tests, caches }, { file, kind }) {
  const original = readFileSync(join(root, file), 'utf8');
  writeFileSync(join(root, file), MUTATIONS[kind](original));
  const graph = askJtr(root, file, caches.graph);
  const learned = askJtr(root, file, caches.learned);
  const peer = askPeer(root, suite, file);
  const always = learned.files.filter((test) => graph.files.includes(test));
  // A full run's failures were all picked exactly if the rest of it passes.
  const missed = failuresAmong(
    root,
    suite,
    tests.filter((test) => !always.includes(test)),
  );
  const isCaught = failuresAmong(root, suite, always, '--bail=1').length > 0;
  writeFileSync(join(root, file), original);
  const counts = [graph, learned, peer].map(({ files }) => String(files.length).padStart(8));
  const outcome =
    missed.length > 0 ? `MISSED ${missed.join(' ')}` : isCaught ? '' : 'breaks no test';
  console.log(`  ${file.padEnd(40)} ${kind.padEnd(9)}${counts.join('')}  ${outcome}`.trimEnd());
  return { graph, learned, peer, missed, isCaught };
}

/** One run with coverage, which also shows that nothing fails without a mutation. */
function learn(root, suite, cache) {
  const env = { ...process.env, JTR_CACHE_DIR: cache };
  const options = { cwd: root, env, encoding: 'utf8', maxBuffer: 1 << 30 };
  const { status, stdout, stderr } = spawnSync(jtrPath, ['run', '--coverage', '--json'], options);
  if (status > 1) throw new Error(stderr);
  // Some fail only when they are instrumented.
  const suspects = parseJsonLines(stdout)
    .filter((line) => line.event === 'error' || ['failed', 'errored'].includes(line.status))
    .map(({ file }) => file);
  const failing = failuresAmong(root, suite, [...new Set(suspects)]);
  if (failing.length > 0) throw new Error(`these fail as they are: ${failing.join(' ')}`);
}

function summarize(name, suite, tests, trials, expect) {
  const figures = (key) => {
    const picked = trials.reduce((sum, trial) => sum + trial[key].files.length, 0);
    const times = trials.map((trial) => trial[key].ms).sort((a, b) => a - b);
    return { share: picked / trials.length / tests.length, ms: times[times.length >> 1] };
  };
  const labels = { graph: 'jtr', learned: 'jtr with learned coverage', peer: suite.peer };
  for (const [key, label] of Object.entries(labels)) {
    const { share, ms } = figures(key);
    console.log(`  ${label.padEnd(28)} picks ${(100 * share).toFixed(1)}% in ${ms.toFixed(0)} ms`);
  }
  const speedup = figures('peer').ms / Math.max(figures('graph').ms, figures('learned').ms);
  const picksNoMore = ({ graph, learned, peer }) =>
    Math.max(graph.files.length, learned.files.length) <= peer.files.length;
  expect(
    trials.every(({ missed }) => missed.length === 0),
    `${name}: every failing file was picked`,
  );
  expect(trials.every(picksNoMore), `${name}: jtr never picks more than ${suite.peer}`);
  expect(
    speedup >= LEAST_SPEEDUP,
    `${name}: ${speedup.toFixed(1)} times as fast (target: ${LEAST_SPEEDUP})`,
  );
}

export default async function (expect) {
  const all = [];
  for (const [name, suite] of Object.entries(SUITES)) {
    const root = await install(name, suite);
    const tests = globSync(suite.tests, { cwd: root });
    const caches = { graph: `${root}-cache`, learned: `${root}-learned` };
    for (const folder of Object.values(caches)) rmSync(folder, { recursive: true, force: true });
    learn(root, suite, caches.learned);
    const mutations = chooseMutations(root, suite);
    // Each tool fills its own caches first.
    askJtr(root, mutations[0].file, caches.graph);
    askPeer(root, suite, mutations[0].file);
    const title = `${name}, ${tests.length} test files, seed ${SEED}`;
    console.log(`  ${title.padEnd(50)}     jtr learned    peer`);
    const trials = mutations.map((one) => tryMutation({ root, suite, tests, caches }, one));
    summarize(name, suite, tests, trials, expect);
    all.push(...trials);
  }
  const narrowed = all.filter(({ graph, learned }) => learned.files.length < graph.files.length);
  expect(narrowed.length > 0, `coverage narrowed the choice for ${narrowed.length} mutations`);
  const caught = all.filter(({ isCaught }) => isCaught).length;
  expect(caught >= LEAST_MUTATIONS, `${caught} mutations broke tests (target: ${LEAST_MUTATIONS})`);
}
