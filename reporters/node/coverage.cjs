// Coverage, from the main process of `node --test`. Each file's process, with all that it starts,
// leaves V8's profiles in a folder of its own.
const { ChildProcess } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { takeCoverage } = require('node:v8');
const { reportWithC8 } = require('../shared/c8.cjs');
const {
  deliver,
  flagValues,
  folder,
  newFolder,
  newPath,
  reportShortfall,
  request,
  sendCalls,
} = require('../shared/coverage.cjs');
const { addProfiles, profiles, profilesIn, runConverter } = require('../shared/profiles.cjs');
const { isRequested, isWhole, paths } = require('../shared/request.cjs');
const { joinSums } = require('../shared/saved-sums.cjs');
const { sourceOf } = require('./compiled.cjs');
const hooks = require('./hooks.cjs');
const { sharesProcess } = require('./isolation.cjs');

/** @type {Map<string, string>} by test file */
const folders = new Map();
/** @type {Set<string>} */
const reported = new Set();
let queue = Promise.resolve();

/** @param {Function} spawn */
function withOwnProfiles(spawn) {
  /** @this {ChildProcess} @param {{ args?: string[], envPairs?: string[] }} options */
  return function (options) {
    const { args = [], envPairs = [] } = options;
    const isTest = envPairs.some((pair) => pair.startsWith('NODE_TEST_CONTEXT='));
    const file = isTest && args.findLast((arg) => isRequested(sourceOf(arg)));
    if (!file) return spawn.call(this, options);
    const own = newFolder();
    folders.set(sourceOf(file), own);
    const others = envPairs.filter((pair) => !pair.startsWith('NODE_V8_COVERAGE='));
    return spawn.call(this, { ...options, envPairs: [...others, `NODE_V8_COVERAGE=${own}`] });
  };
}

/** @param {string} name */
const borpThreshold = (name) =>
  flagValues('--check-coverage').length > 0 ? (flagValues(`--${name}`).at(-1) ?? 100) : 0;

/** Node's thresholds are for its totals, which jtr's own files must stay out of. @param {string} lcov */
function checkThresholds(lcov) {
  const records = {
    lines: /^DA:\d+,(\d+)/gm,
    branches: /^BRDA:.*,(\d+)$/gm,
    functions: /^FNDA:(\d+)/gm,
  };
  for (const [name, record] of Object.entries(records)) {
    const least = Number(flagValues(`--test-coverage-${name}`).at(-1) ?? borpThreshold(name));
    const counts = [...lcov.matchAll(record)].map(([, count]) => Number(count));
    const percent = (100 * counts.filter(Boolean).length) / counts.length;
    if (percent < least)
      reportShortfall(
        `Coverage for ${name} (${percent.toFixed(2)}%) does not meet the threshold (${least}%).`,
      );
  }
}

/**
 * @param {string} source @param {boolean} isTotal it has the profiles of all files
 * @returns {Promise<import('../shared/coverage.cjs').Report>}
 */
async function reportWithNode(source, isTotal) {
  const report = newPath();
  const flags = `${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS ?? ''}`;
  const hasMaps = /--enable-source-maps|--experimental-transform-types/.test(flags);
  await runConverter(
    [
      '--experimental-test-coverage',
      ...(hasMaps ? ['--enable-source-maps'] : []),
      ...['--test-coverage-include', '--test-coverage-exclude'].flatMap((name) =>
        flagValues(name).map((glob) => `${name}=${glob}`),
      ),
      ...flagValues('--coverage-exclude').map((glob) => `--test-coverage-exclude=${glob}`),
      `--test-reporter=${pathToFileURL(join(__dirname, 'lcov.cjs'))}`,
      `--test-reporter-destination=${report}`,
      join(__dirname, 'replay.cjs'),
      source,
    ],
    { NODE_OPTIONS: '', TMPDIR: folder, TEMP: folder },
  );
  if (isTotal && isWhole()) checkThresholds(readFileSync(report, 'utf8'));
  return { format: 'lcov', report };
}

const convert = request?.tool === 'c8' ? reportWithC8 : reportWithNode;

/** Call it once the file's process has exited. @param {string} file */
function reportFile(file) {
  const own = folders.get(file);
  if (sharesProcess || reported.has(file)) return;
  reported.add(file);
  if (!hooks.spawn.report(own) || !own || profilesIn(own).length === 0) return;
  queue = queue.then(() =>
    deliver({ file }, () => {
      joinSums(own);
      addProfiles(own, profiles);
      return convert(own, false);
    }),
  );
}

async function reportAll() {
  await queue;
  takeCoverage();
  if (sharesProcess) for (const file of paths) sendCalls({ file });
  if (sharesProcess && paths.length === 1)
    await deliver({ file: paths[0] }, () => convert(profiles, false));
  await deliver(undefined, () => {
    joinSums(profiles);
    return convert(profiles, true);
  });
}

if (!sharesProcess) hooks.spawn.wrap(ChildProcess.prototype, 'spawn', withOwnProfiles);

module.exports = { reportAll, reportFile };
