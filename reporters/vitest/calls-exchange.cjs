// What Vitest's main process and its workers tell each other about the calls of tests.
const { createHash } = require('node:crypto');
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { folder, sendCalls, unmappedIn } = require('../shared/coverage.cjs');
const { throughMap } = require('../shared/positions.cjs');

/**
 * @typedef {object} Settings
 * @property {string} provider
 * @property {boolean} namesProjects
 * @property {boolean} rangesAreBranches the V8 provider takes each of V8's ranges for a branch
 * @typedef {import('../shared/channel.cjs').FilePlace} FilePlace
 * @typedef {import('../shared/coverage.cjs').CallsOf} CallsOf
 */

const settingsPath = join(folder, 'calls.json');

/** @param {FilePlace} place */
const pathFor = ({ file, project }) =>
  join(
    folder,
    `calls-${createHash('sha1')
      .update(`${project || ''} ${file}`)
      .digest('hex')}`,
  );

/** @param {Settings} settings */
exports.writeSettings = (settings) => writeFileSync(settingsPath, JSON.stringify(settings));

/** @returns {Settings} */
exports.readSettings = () => JSON.parse(readFileSync(settingsPath, 'utf8'));

/** Vitest 5 keeps source maps in its main process. @param {FilePlace} file @param {CallsOf[]} [owners] */
exports.sendOrLeave = (file, owners) =>
  owners && unmappedIn(owners).length > 0
    ? writeFileSync(pathFor(file), JSON.stringify(owners))
    : sendCalls(file, owners);

/**
 * Sends what a worker has left.
 * @param {FilePlace} file
 * @param {(id: string) => Promise<unknown>} mapOf null for a module that is not measured
 */
exports.sendLeftCalls = async (file, mapOf) => {
  if (!existsSync(pathFor(file))) return;
  /** @type {CallsOf[]} */
  const owners = JSON.parse(readFileSync(pathFor(file), 'utf8'));
  /** @type {Map<string, ReturnType<typeof throughMap>>} */
  const mapped = new Map();
  for (const id of new Set(unmappedIn(owners).map(({ path }) => path))) {
    const map = await mapOf(id).catch(() => undefined);
    if (map !== undefined) mapped.set(id, map ? throughMap(map, id) : () => []);
  }
  for (const owner of owners) {
    owner.positions = owner.positions.flatMap(
      (at) => (at.isUnmapped && mapped.get(at.path)?.(at)) || at,
    );
  }
  sendCalls(file, owners);
};
