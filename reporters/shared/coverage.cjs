// Whether jtr asked for coverage, and how reports get back to it.
const { existsSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { dirname, join, resolve, sep } = require('node:path');
const { send } = require('./channel.cjs');

/**
 * See docs/reporters.md.
 * @typedef {{ addCommand: string, addFolder: string, args: string[], tool: string, toolEntry: string, wrapperArgs: string[], series: string, isLast: boolean }} CoverageRequest
 * @typedef {{ format: 'istanbul' | 'lcov', report: string }} Report
 * @typedef {import('./channel.cjs').FilePlace & { shared?: boolean }} Owner
 * @typedef {{ test?: import('./channel.cjs').TestPlace, positions: import('./positions.cjs').Position[] }} CallsOf
 */

/** Private to this process, and removed after it. */
const folder = dirname(resolve(process.env.JTR_REQUEST ?? ''));
const requestPath = join(folder, 'coverage.json');
/** @type {CoverageRequest | undefined} */
const request =
  process.env.JTR_REQUEST && existsSync(requestPath)
    ? JSON.parse(readFileSync(requestPath, 'utf8'))
    : undefined;

const ownFolders = [dirname(__dirname), ...(request ? [folder] : [])];
let count = 0;

/** A path in the private folder that nothing has yet. */
const newPath = () => join(folder, `coverage-${process.pid}-${count++}`);

function newFolder() {
  const path = newPath();
  mkdirSync(path);
  return path;
}

/** Whether it is a file of jtr's, which no report may show. @param {string} path */
const isOwnFile = (path) => ownFolders.some((own) => resolve(path).startsWith(own + sep));

/** @param {Report['format']} format @param {string} text @returns {Report} */
function saveReport(format, text) {
  const report = newPath();
  writeFileSync(report, text);
  return { format, report };
}

/** @param {any} map Istanbul's, or its data */
function saveIstanbul(map) {
  const files = Object.entries(map.toJSON?.() ?? map).filter(([path]) => !isOwnFile(path));
  return saveReport('istanbul', JSON.stringify(Object.fromEntries(files)));
}

/** @param {string} text @param {string} [file] */
const sendNotice = (text, file) => send({ type: 'notice', text, file, late: true });

/** @param {CallsOf[]} owners */
const unmappedIn = (owners) =>
  owners.flatMap(({ positions }) => positions.filter(({ isUnmapped }) => isUnmapped));

/**
 * @param {import('./channel.cjs').FilePlace} file
 * @param {CallsOf[]} [owners] none if the file's calls cannot be tied to its tests
 */
function sendCalls(file, owners) {
  if (!owners || unmappedIn(owners).length > 0)
    return send({ type: 'calls', late: true, ...file, overlaps: true });
  for (const { test, positions } of owners) {
    /** @type {Record<string, number[][]>} */
    const functions = {};
    for (const { path, line, column } of positions) {
      functions[path] ??= [];
      functions[path].push([line, column]);
    }
    send({ type: 'calls', late: true, ...(test ?? file), functions });
  }
}

/** Fails the run for a threshold that is not met. @param {string} message */
const reportShortfall = (message) => send({ type: 'error', error: { message } });

/**
 * Makes a report and sends it. A failure to make it is no fault of the tests, so it is a notice.
 * @param {Owner | undefined} owner its test file; none for the framework's own report
 * @param {() => Report | undefined | Promise<Report | undefined>} make
 */
async function deliver(owner, make) {
  try {
    const report = await make();
    if (report) send({ type: 'coverage', late: true, ...owner, ...report });
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    sendNotice(`Coverage could not be read: ${cause}`, owner?.file);
  }
}

/** @param {string} framework @param {string} name @param {string} version */
function sayProviderIsMissing(framework, name, version) {
  const command = `${request?.addCommand} ${name}@${version}`;
  const text = `Coverage for ${framework} needs ${name}. Run \`${command}\` in ${request?.addFolder}`;
  send({ type: 'notice', text, install: command, late: true });
}

/** Every value of a flag of the script or the user; "true" where it has none. @param {string} name */
function flagValues(name) {
  const args = request?.args ?? [];
  return args.flatMap((arg, n) => {
    if (arg.startsWith(`${name}=`)) return [arg.slice(name.length + 1)];
    if (arg !== name) return [];
    return [args[n + 1]?.startsWith('-') === false ? args[n + 1] : 'true'];
  });
}

module.exports = {
  deliver,
  flagValues,
  folder,
  isOwnFile,
  newFolder,
  newPath,
  reportShortfall,
  request,
  saveIstanbul,
  saveReport,
  sayProviderIsMissing,
  sendCalls,
  sendNotice,
  unmappedIn,
};
