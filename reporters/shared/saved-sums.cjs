// A process that reads V8's counters under NODE_V8_COVERAGE leaves only the rest in its profile.
// It saves the sum of its readings beside that, and the process that reports puts the two together.
const { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { ProfileSum } = require('./profile-sum.cjs');

const { parse, stringify } = JSON;

/** Those of a process's main thread, oldest first. @param {string} folder @param {number} pid */
const profilesOf = (folder, pid) =>
  readdirSync(folder)
    .filter((name) => name.startsWith(`coverage-${pid}-`) && name.endsWith('-0.json'))
    .sort()
    .map((name) => join(folder, name));

/** Removes the profiles that this process has written so far, and returns them. @param {string} folder */
const takeOwnProfiles = (folder) =>
  profilesOf(folder, process.pid).map((path) => {
    /** @type {import('./profile-sum.cjs').Script[]} */
    const scripts = parse(readFileSync(path, 'utf8')).result;
    rmSync(path);
    return scripts;
  });

/** @param {string} folder @param {InstanceType<typeof import('./v8-meter.cjs').V8Meter>} meter */
function saveSum(folder, meter) {
  const { sum } = meter;
  const sources = Object.fromEntries(sum.scriptsWithRanges().map((id) => [id, meter.sourceOf(id)]));
  writeFileSync(join(folder, `${process.pid}.sum`), stringify({ scripts: sum.scripts, sources }));
}

/** @param {string} folder with the profiles of processes that have exited */
function joinSums(folder) {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  for (const name of names.filter((one) => one.endsWith('.sum'))) {
    const { scripts, sources } = parse(readFileSync(join(folder, name), 'utf8'));
    rmSync(join(folder, name));
    const last = profilesOf(folder, Number.parseInt(name, 10)).at(-1);
    if (!last) continue;
    const profile = parse(readFileSync(last, 'utf8'));
    const sum = new ProfileSum(scripts);
    sum.add(profile.result);
    writeFileSync(last, stringify({ ...profile, result: sum.reading((id) => sources[id]) }));
  }
}

module.exports = { joinSums, saveSum, takeOwnProfiles };
