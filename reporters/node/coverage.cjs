// Coverage, from the main process of `node --test`. Each file's process, with all that it starts,
// leaves V8's profiles in a folder of its own.
const { ChildProcess } = require('node:child_process');
const { join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { takeCoverage } = require('node:v8');
const { reportWithC8 } = require('../shared/c8.cjs');
const {
  deliver,
  flagValues,
  folder,
  newFolder,
  newPath,
  request,
} = require('../shared/coverage.cjs');
const { addProfiles, profiles, profilesIn, runConverter } = require('../shared/profiles.cjs');
const { isRequested, paths } = require('../shared/request.cjs');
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
    const file = isTest && args.findLast((arg) => isRequested(arg));
    if (!file) return spawn.call(this, options);
    const own = newFolder();
    folders.set(resolve(file), own);
    const others = envPairs.filter((pair) => !pair.startsWith('NODE_V8_COVERAGE='));
    return spawn.call(this, { ...options, envPairs: [...others, `NODE_V8_COVERAGE=${own}`] });
  };
}

/** @param {string} source @returns {Promise<import('../shared/coverage.cjs').Report>} */
async function reportWithNode(source) {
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
      `--test-reporter=${pathToFileURL(join(__dirname, 'lcov.cjs'))}`,
      `--test-reporter-destination=${report}`,
      join(__dirname, 'replay.cjs'),
      source,
    ],
    { NODE_OPTIONS: '', TMPDIR: folder, TEMP: folder },
  );
  return { format: 'lcov', report };
}

const convert = request?.wrapper && request.tool ? reportWithC8 : reportWithNode;

/** Call it once the file's process has exited. @param {string} file */
function reportFile(file) {
  const own = folders.get(file);
  if (sharesProcess || reported.has(file)) return;
  reported.add(file);
  if (!hooks.spawn.report(own) || !own || profilesIn(own).length === 0) return;
  queue = queue.then(() =>
    deliver({ file }, () => {
      addProfiles(own, profiles);
      return convert(own, false);
    }),
  );
}

async function reportAll() {
  await queue;
  takeCoverage();
  if (sharesProcess && paths.length === 1)
    await deliver({ file: paths[0] }, () => convert(profiles, false));
  await deliver(undefined, () => convert(profiles, true));
}

if (!sharesProcess) hooks.spawn.wrap(ChildProcess.prototype, 'spawn', withOwnProfiles);

module.exports = { reportAll, reportFile };
