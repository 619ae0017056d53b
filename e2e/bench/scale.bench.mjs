// Ten times the files in a hundred times the packages: listing them all, and running one test.
import { chmodSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { writeFiles } from '../lib/files.mjs';
import { leafTestsOf } from '../lib/output.mjs';
import { parseJsonLines } from '../lib/process.mjs';
import { jtrPath } from '../lib/tools.mjs';
import { createMonorepo } from './monorepo.mjs';
import { benchFolder, measure, printTiming, timeInterleaved } from './timing.mjs';
import { createWorkspace } from './workspace.mjs';

const MOST_SLOWDOWN = 12;
const MOST_MEGABYTES = 250;
const MOST_OWN_SHARE = 0.02;
const RUNS = 15;

function compareListings(expect, small, large) {
  const list = ({ root }, ...flags) => ({ cwd: root, argv: [jtrPath, 'list', '--json', ...flags] });
  const filling = measure(list(large));
  const [few, many, fewCached, manyCached] = timeInterleaved([
    list(small, '--no-cache'),
    list(large, '--no-cache'),
    list(small),
    list(large),
  ]);
  printTiming(`${small.testFiles.length} files, no cache`, few);
  printTiming(`${large.testFiles.length} files, no cache`, many);
  printTiming(`${small.testFiles.length} files, cached`, fewCached);
  printTiming(`${large.testFiles.length} files, cached`, manyCached);
  console.log(
    `  Filling the cache took ${filling.ms.toFixed(0)} ms and ${filling.megabytes.toFixed(0)} MB`,
  );

  // fastify's bundler folders have a `test` script and no test file.
  const lines = parseJsonLines(many.stdout).filter(({ framework }) => framework !== 'script');
  const odd = new Set(lines.map(({ file }) => file)).symmetricDifference(new Set(large.testFiles));
  expect(odd.size === 0, `jtr listed ${lines.length} files, with ${odd.size} wrong or missing`);
  const fewTests = leafTestsOf({ lines: parseJsonLines(few.stdout) }).length;
  const manyTests = leafTestsOf({ lines }).length;
  expect(manyTests >= 10 * fewTests, `it found ${manyTests} tests, against ${fewTests}`);
  expect(manyCached.stdout === many.stdout, 'the output is the same with and without the cache');
  for (const [name, slowdown] of [
    ['without the cache', many.ms / few.ms],
    ['with it', manyCached.ms / fewCached.ms],
  ]) {
    expect(
      slowdown <= MOST_SLOWDOWN,
      `${slowdown.toFixed(1)} times the time ${name} (target: at most ${MOST_SLOWDOWN})`,
    );
  }
  const megabytes = Math.max(many.megabytes, manyCached.megabytes, filling.megabytes);
  expect(
    megabytes < MOST_MEGABYTES,
    `${megabytes.toFixed(0)} MB at its peak (target: under ${MOST_MEGABYTES})`,
  );
}

/** A folder for PATH whose `node` writes the real one's wall time to `report`. */
function timedNodeFolder(report) {
  const prefix = join(benchFolder, 'timed-node');
  rmSync(prefix, { recursive: true, force: true });
  const words = [join(benchFolder, 'measure'), report, process.execPath];
  const line = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  writeFiles(prefix, { 'bin/node': `#!/bin/sh\nexec ${line} "$@"\n` });
  chmodSync(join(prefix, 'bin/node'), 0o755);
  // jtr reads Node's version from its headers.
  symlinkSync(join(dirname(process.execPath), '../include'), join(prefix, 'include'));
  return join(prefix, 'bin');
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

// jtr's own time is its wall time less that of the Jest inside it, so the timer counts against jtr.
function compareRuns(expect, { root, jestFile }) {
  const report = join(benchFolder, 'jest-report.json');
  const env = { ...process.env, PATH: `${timedNodeFolder(report)}${delimiter}${process.env.PATH}` };
  const jest = [process.execPath, join(root, 'node_modules/jest/bin/jest.js')];
  const runs = Array.from({ length: RUNS }, () => {
    const direct = measure({
      cwd: dirname(join(root, jestFile)),
      argv: [...jest, '--runTestsByPath', join(root, jestFile), '-t', '^adds$'],
      stderr: 'ignore',
    });
    rmSync(report, { force: true });
    const whole = measure({ cwd: root, argv: [jtrPath, 'run', '--json', `${jestFile}:1`], env });
    const { passed } = parseJsonLines(readFileSync(whole.output, 'utf8')).at(-1);
    const inner = JSON.parse(readFileSync(report, 'utf8')).nanoseconds / 1e6;
    return { direct: direct.ms, own: whole.ms - inner, passed };
  });
  const [direct, own] = ['direct', 'own'].map((key) => median(runs.map((run) => run[key])));
  console.log(`  Jest alone takes ${direct.toFixed(0)} ms, and jtr adds ${own.toFixed(1)} ms`);
  expect(
    runs.every(({ passed }) => passed === 1),
    'jtr run file:line passed one test each time',
  );
  expect(
    own / direct < MOST_OWN_SHARE,
    `its own time is ${((100 * own) / direct).toFixed(2)}% of Jest's (target: under ${100 * MOST_OWN_SHARE}%)`,
  );
}

export default async function (expect) {
  const small = await createWorkspace();
  const large = await createMonorepo();
  const packages = readdirSync(join(large.root, 'packages')).length;
  console.log(`  ${large.testFiles.length} test files in ${packages} packages`);
  compareListings(expect, small, large);
  compareRuns(expect, large);
}
