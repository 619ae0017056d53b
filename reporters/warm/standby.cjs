// A standby is a process that jtr starts ahead of its run, with the command of the last one. It goes
// as far as it can without the project's code, waits there, and then goes on as any cold process.
const { subscribe, unsubscribe } = require('node:diagnostics_channel');
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { unobserved } = require('../record/calls.cjs');
const { LOADERS } = require('../record/owners.cjs');
const { Recording } = require('../record/recording.cjs');
const { loadRequest } = require('../shared/request.cjs');
const { log } = require('./log.cjs');
const { preloadsIn } = require('./node-flags.cjs');
const { notePackagesAtExit, readNotes, refusePackages } = require('./package-notes.cjs');
const { EarlyInputs, effectIn, leaveInputs } = require('./standby-inputs.cjs');

const { JTR_WARM_FOLDER: folder = '', JTR_WARM_SOCKET: socket } = process.env;
const orderPath = join(folder, 'order.json');
const POLL_MS = 10;
const REHEARSALS = 8;

/** @typedef {InstanceType<typeof Recording>} Uses */

/** Whether this process was started ahead of its run, and that has not begun. */
const isEarly = () => Boolean(socket) && !existsSync(orderPath);

/** @param {string} reason @returns {never} */
function decline(reason) {
  log(`ends: ${reason}`);
  process.removeAllListeners('exit');
  return process.exit(0);
}

/** What Node loads before its entry, other than jtr's own files. @param {RegExp} [kind] of flags */
function preloads(kind = /./) {
  const options = unobserved(() => process.env.NODE_OPTIONS ?? '').match(/(?:[^\s"]|"[^"]*")+/g);
  const flags = [...(options ?? []), ...process.execArgv].map((word) => word.replaceAll('"', ''));
  return preloadsIn(flags)
    .filter(([flag]) => kind.test(flag) && !flag.startsWith('--env-file'))
    .map(([, name]) => name)
    .filter((name) => !/[\\/](mocha|node)[\\/]preload\.cjs$/.test(name));
}

/** @param {string} name of a preload */
const isLoader = (name) => LOADERS.test(/^(@[^/]+\/)?[^/]+/.exec(name)?.[0] ?? '');

/** Any preload but a loader could do something that belongs in the run. @param {RegExp} [kind] */
function declineOtherPreloads(kind) {
  const other = preloads(kind).find((name) => !isLoader(name));
  if (other) decline(`${other} is preloaded, and must not run ahead of the tests`);
}

/** @param {Uses | undefined} uses @returns {Uses} */
function checked(uses) {
  if (!uses) return decline('JTR_RECORD turns off the recording of what it reads');
  const effect = effectIn(uses);
  return effect ? decline(`its start ${effect}`) : uses;
}

/** For a process that starts the one that will wait. @param {Uses | undefined} uses so far */
function handOnInputs(uses) {
  if (!isEarly()) return;
  subscribe('child_process', function onChild() {
    unsubscribe('child_process', onChild);
    if (isEarly()) leaveInputs(folder, uses && checked(uses));
  });
}

/** Of the processes of one command, only the first talks to jtr and keeps the notes. */
function takeLead() {
  try {
    writeFileSync(join(folder, 'lead'), '', { flag: 'wx' });
    return true;
  } catch {
    return false;
  }
}

/** @param {Uses | undefined} recorded @param {() => void} [prepare] */
function waitAsLeader(recorded, prepare) {
  const { Link } = require('./standby-link.cjs');
  const { EarlyPackages } = require('./early-packages.cjs');
  const link = new Link(String(socket));
  checked(recorded);
  prepare?.();
  const packages = new EarlyPackages();
  const refusals = packages.load(readNotes(folder), () => link.isAsked);
  if (refusals.size > 0) {
    refusePackages(folder, refusals);
    decline(`the package ${[...refusals.values()][0]} when it was loaded ahead`);
  }
  const inputs = new EarlyInputs(folder, [checked(recorded), ...packages.uses]);
  for (let round = 0; round < REHEARSALS && !link.isAsked; round++) {
    inputs.changed();
    packages.rehearse();
  }
  link.awaitConnection();
  log('waits');
  if (!link.awaitOrder()) decline('jtr has gone');
  const changed = inputs.changed();
  if (changed) decline(`${changed} changed`);
  if (!link.begin()) decline('jtr has gone');
  log('runs again');
}

function waitAsFollower() {
  const sleeper = new Int32Array(new SharedArrayBuffer(4));
  while (!existsSync(orderPath)) Atomics.wait(sleeper, 0, 0, POLL_MS);
}

/**
 * Call it in each process that loads tests, before any of the project's code. It returns when the
 * run may begin, which in a process that is no standby is at once.
 * @param {Uses | undefined} recorded what the process has used so far
 * @param {() => void} [prepare] does work that the run would have to, if there is time for it
 */
function standBy(recorded, prepare) {
  if (!folder) return;
  unobserved(() => {
    delete process.env.JTR_WARM_FOLDER;
    delete process.env.JTR_WARM_SOCKET;
  });
  const isLeader = takeLead();
  if (isLeader) notePackagesAtExit(folder);
  if (!socket) return;
  if (isLeader && isEarly()) waitAsLeader(recorded, prepare);
  else waitAsFollower();
  const { request } = JSON.parse(readFileSync(orderPath, 'utf8'));
  loadRequest(request);
  process.env.JTR_REQUEST = request;
  Recording.beginRun();
}

module.exports = { decline, declineOtherPreloads, handOnInputs, isEarly, preloads, standBy };
