// Breaks four suites in seeded ways, one at a time, and checks which test files jtr picks.
import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseJsonLines } from '../lib/process.mjs';
import { jtrPath } from '../lib/tools.mjs';
import { createShuffler, functionsOf, MUTATIONS } from './mutations.mjs';
import { PROBE_CHANGES, probeFiles } from './probes.mjs';
import { failingFiles, git, installSuite, SUITES } from './suites.mjs';
import { benchFolder, measure, summarize } from './timing.mjs';

const SEED = Number(process.env.JTR_SEED ?? 1);
const LEAST_CHANGES = 100;
const LEAST_BREAKING = 80;
const LEAST_SPEEDUP = 10;
// Each change costs a whole run without jtr, so these suites are sampled.
const SAMPLES = { zod: 12, fastify: 8 };
const WAYS = { cold: '--changed, cold', recorded: '--changed, recorded', cached: '--cached' };

function decide(root, argv, env) {
  const { ms, output } = measure({ cwd: root, argv, env: { ...process.env, ...env } });
  return { ms, stdout: readFileSync(output, 'utf8') };
}

function askJtr(root, flag, cache, env) {
  const argv = [jtrPath, 'run', flag, '--dry-run', '--json'];
  const { ms, output } = measure({
    cwd: root,
    argv,
    env: { ...process.env, ...env, JTR_CACHE_DIR: `${root}-${cache}` },
    stderr: 'ignore',
  });
  const lines = parseJsonLines(readFileSync(output, 'utf8'));
  return { ms, files: lines.filter(({ event }) => event === 'picked').map(({ file }) => file) };
}

function askPeer(root, suite, file) {
  const { ms, stdout } = decide(root, [process.execPath, ...suite.related(file)]);
  const paths = stdout.split('\n').filter((line) => line.startsWith(root));
  return { ms, files: paths.map((path) => relative(root, path)) };
}

function sourceChanges(root, suite) {
  const shuffle = createShuffler(SEED);
  const textOf = (file) => readFileSync(join(root, file), 'utf8');
  const hasFunctions = (file) => functionsOf(textOf(file)).length > 0;
  const kinds = Object.keys(MUTATIONS);
  return Object.entries(suite.sources)
    .flatMap(([glob, count]) =>
      shuffle(globSync(glob, { cwd: root }).sort().filter(hasFunctions)).slice(0, count),
    )
    .map((file, index) => {
      const kind = kinds[index % kinds.length];
      return { file, kind, text: MUTATIONS[kind](textOf(file)) };
    });
}

function tryChange(name, root, tests, { kind, file, text, env }) {
  const suite = SUITES[name];
  if (text !== undefined) writeFileSync(join(root, file), text);
  else if (file) rmSync(join(root, file));
  const picks = {
    // Without a recording, nothing holds the value that a shell's variable had before.
    cold: file && askJtr(root, '--changed', 'cold'),
    recorded: askJtr(root, '--changed', 'recorded', env),
    cached: askJtr(root, '--cached', 'recorded', env),
    peer: file && suite.related && askPeer(root, suite, file),
  };
  const failing = failingFiles(name, root, tests, env);
  git(root, 'checkout', '--quiet', '.');
  git(root, 'clean', '-dfq');
  const missed = failing.filter((test) =>
    Object.keys(WAYS).some((way) => picks[way] && !picks[way].files.includes(test)),
  );
  const surplus = [...picks.recorded.files, ...picks.cached.files].filter(
    (test) => picks.peer && !picks.peer.files.includes(test) && !failing.includes(test),
  );
  const counts = [{ files: failing }, ...Object.values(picks)].map((pick) =>
    String(pick ? pick.files.length : '').padStart(9),
  );
  const remarks = [
    missed.length > 0 && `MISSED ${missed.join(' ')}`,
    surplus.length > 0 && `SURPLUS ${[...new Set(surplus)].join(' ')}`,
  ];
  const label = `${(file ?? Object.keys(env)[0]).padEnd(40)} ${kind.padEnd(9)}`;
  console.log(`  ${label}${counts.join('')}  ${remarks.filter(Boolean).join(' ')}`.trimEnd());
  return { ...picks, missed, surplus, failing };
}

function report(name, tests, trials, expect) {
  const { peer } = SUITES[name];
  const medians = {};
  for (const [way, label] of Object.entries(peer ? { ...WAYS, peer } : WAYS)) {
    const picks = trials.map((trial) => trial[way]).filter(Boolean);
    const share = picks.reduce((sum, { files }) => sum + files.length, 0) / picks.length;
    medians[way] = summarize(picks.map(({ ms }) => ms)).ms;
    const percent = ((100 * share) / tests.length).toFixed(1);
    console.log(`  ${label.padEnd(28)} picks ${percent}% in ${medians[way].toFixed(0)} ms`);
  }
  const hasNone = (key) => trials.every((trial) => trial[key].length === 0);
  expect(hasNone('missed'), `${name}: every failing file was picked`);
  if (!peer) return;
  expect(hasNone('surplus'), `${name}: with recordings, jtr adds to ${peer} only files that fail`);
  const speedup = medians.peer / Math.max(medians.cold, medians.recorded);
  const figure = `${speedup.toFixed(1)} times as fast (target: ${LEAST_SPEEDUP})`;
  expect(speedup >= LEAST_SPEEDUP, `${name}: ${figure}`);
}

async function trySuite(name, expect) {
  const root = join(benchFolder, 'affected', name);
  const probes = probeFiles(SUITES[name].probe);
  const sample = (all) => createShuffler(SEED)(all).slice(0, SAMPLES[name]);
  const tests = [...(await installSuite(name, root, sample, probes.files)), ...probes.tests];
  for (const cache of ['cold', 'recorded'])
    rmSync(`${root}-${cache}`, { recursive: true, force: true });
  // This throws if anything fails without a change.
  decide(root, [jtrPath, 'run', '--json'], { JTR_CACHE_DIR: `${root}-recorded` });
  const title = `${name}, ${tests.length} test files, seed ${SEED}`;
  console.log(`  ${title.padEnd(50)}  failing     cold recorded   cached     peer`);
  const changes = [...sourceChanges(root, SUITES[name]), ...PROBE_CHANGES];
  const trials = changes.map((change) => tryChange(name, root, tests, change));
  report(name, tests, trials, expect);
  return trials;
}

export default async function (expect) {
  const all = [];
  for (const name of Object.keys(SUITES)) all.push(...(await trySuite(name, expect)));
  const breaking = all.filter(({ failing }) => failing.length > 0).length;
  expect(
    all.length >= LEAST_CHANGES && breaking >= LEAST_BREAKING,
    `${breaking} of ${all.length} changes broke tests (target: ${LEAST_BREAKING} of ${LEAST_CHANGES})`,
  );
}
