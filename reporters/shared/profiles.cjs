// For processes that leave V8's raw profiles, or nyc's, in a folder. Another program reports on them.
const { spawn } = require('node:child_process');
const { copyFileSync, existsSync, linkSync, mkdirSync, readdirSync } = require('node:fs');
const { join } = require('node:path');
const { deliver, folder, reportShortfall, request } = require('./coverage.cjs');
const { joinSums } = require('./saved-sums.cjs');
const { paths } = require('./request.cjs');

const TAIL_CHARACTERS = 2000;

/** Where the process that jtr started leaves its own. */
const profiles = join(folder, 'profiles');

/** @param {string} path */
const profilesIn = (path) =>
  existsSync(path) ? readdirSync(path).filter((name) => name.endsWith('.json')) : [];

/** @param {string} from @param {string} to */
function addProfiles(from, to) {
  mkdirSync(to, { recursive: true });
  for (const name of profilesIn(from)) {
    try {
      linkSync(join(from, name), join(to, name));
    } catch {
      copyFileSync(join(from, name), join(to, name));
    }
  }
}

/**
 * Rejects with the end of its stderr if it fails.
 * @param {string[]} args for this runtime @param {Record<string, string>} [env]
 * @returns {Promise<void>}
 */
function runConverter(args, env) {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, NODE_V8_COVERAGE: undefined, NO_COLOR: '1', ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr = `${stderr}${text}`.slice(-TAIL_CHARACTERS);
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code) => (code === 0 ? resolve() : reject(new Error(stderr.trim()))));
  });
}

/** For c8 and nyc, which also fail for a threshold that is not met. @param {string[]} args */
const runChecker = (args) =>
  runConverter(args).catch((error) => {
    if (!/does not meet .*threshold/.test(error.message)) throw error;
    reportShortfall(error.message);
  });

/** @typedef {(profiles: string, isTotal: boolean) => Promise<import('./coverage.cjs').Report | undefined>} Convert */

/** Reports on this process's file, and after the last file on all. @param {string} series @param {Convert} convert */
async function reportInSeries(series, convert) {
  await deliver({ file: paths[0] }, async () => {
    if (profilesIn(profiles).length === 0) return undefined;
    try {
      joinSums(profiles);
      return await convert(profiles, false);
    } finally {
      addProfiles(profiles, series);
    }
  });
  if (request?.isLast && profilesIn(series).length > 0)
    await deliver(undefined, () => convert(series, true));
}

/** Reports on a process that has run all the files. @param {Convert} convert */
async function reportAlone(convert) {
  if (profilesIn(profiles).length > 0) await deliver(undefined, () => convert(profiles, true));
}

/**
 * Stands between jtr and a framework: runs the command in its own arguments, reports on its
 * coverage, and ends as the command did.
 * @param {Record<string, string>} env @param {Convert} convert
 * @param {string[]} [wrapper] a program with its flags, which starts the command
 */
function hostCommand(env, convert, wrapper = []) {
  const [command, ...args] = [...wrapper, ...process.argv.slice(2)];
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: 'inherit' });
  child.on('exit', async (code, signal) => {
    await (request?.series ? reportInSeries(request.series, convert) : reportAlone(convert));
    if (signal) process.kill(process.pid, signal);
    process.exit(code ?? 1);
  });
}

module.exports = { addProfiles, hostCommand, profiles, profilesIn, runChecker, runConverter };
