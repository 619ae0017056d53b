// Selects and reports one run of a Vitest that a script's program has made, in that program's
// process. Its reporters, its result and its ending stay its own.
const { basename, dirname, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { send } = require('../shared/channel.cjs');
const { request: coverageRequest } = require('../shared/coverage.cjs');
const { HeldJob } = require('../shared/held-job.cjs');
const { chooseFiles, debugPort } = require('../shared/request.cjs');
const { applyRequest } = require('./configure.cjs');
const { limitThresholds } = require('./coverage.cjs');

/** What the flags of a debugged Vitest would set. */
const DEBUGGING = { fileParallelism: false, maxWorkers: 1, minWorkers: 1 };
/** Where the versions of Vitest keep their coverage provider. */
const PROVIDER_KEYS = ['coverageProvider', '_coverageProvider'];

/** Returns the way to give an object these properties back. @param {any} object @param {string[]} [keys] */
function remember(object, keys) {
  const before = Object.getOwnPropertyDescriptors(object);
  return () => {
    for (const key of keys ?? Object.keys(object)) {
      if (before[key]) Reflect.defineProperty(object, key, before[key]);
      else Reflect.deleteProperty(object, key);
    }
  };
}

/** Workers keep the variables that they were started with, which name one job. @param {any} vitest */
async function closePool(vitest) {
  await vitest.pool?.close?.();
  vitest.pool = undefined;
}

class HeldRun {
  #vitest;
  #job;

  /** @param {any} vitest @param {import('../script/held.cjs').Job['end']} endJob */
  constructor(vitest, endJob) {
    this.#vitest = vitest;
    this.#job = new HeldJob(endJob);
    this.#job.endAtExit();
  }

  /** The job is over if none comes back. @param {any[]} found @param {(one: any) => string} pathOf */
  choose(found, pathOf) {
    const chosen = chooseFiles(found, pathOf);
    if (chosen.length === 0) {
      send({ type: 'end' });
      this.#job.end(false);
    }
    return chosen;
  }

  /** @param {any[]} configs */
  async #attach(configs) {
    const vitest = this.#vitest;
    // The reporter must load the modules of this job, and not those of an earlier one.
    const job = basename(dirname(String(process.env.JTR_REQUEST)));
    const url = `${pathToFileURL(join(__dirname, 'reporter.mjs'))}?${job}`;
    const reporter = new (await import(url)).default();
    reporter.follow(vitest);
    vitest.reporters = [...vitest.reporters, reporter];
    // A provider that the program has started would report to the program's folder.
    for (const key of PROVIDER_KEYS)
      if (coverageRequest && Object.hasOwn(vitest, key)) vitest[key] = undefined;
    if (debugPort !== undefined) for (const config of configs) Object.assign(config, DEBUGGING);
    await closePool(vitest);
    await applyRequest(vitest);
    limitThresholds(vitest);
  }

  /** The program may run the same Vitest again, so it is left as it was. @param {() => Promise<unknown>} run */
  async run(run) {
    const vitest = this.#vitest;
    const configs = [...new Set([vitest, ...vitest.projects].map(({ config }) => config))];
    const amended = configs.flatMap((config) => [config, config.coverage, config.snapshotOptions]);
    const restorers = [
      remember(vitest, ['reporters', 'filterTestsBySource', ...PROVIDER_KEYS]),
      ...[...amended, vitest.coverageProvider?.options].filter(Boolean).map((one) => remember(one)),
    ];
    try {
      await this.#attach(configs);
      const result = await run();
      await closePool(vitest);
      this.#job.end(false);
      return result;
    } catch (error) {
      this.#job.fail(error);
      throw error;
    } finally {
      for (const restore of restorers) restore();
    }
  }
}

module.exports = { HeldRun };
