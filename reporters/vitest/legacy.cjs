// Before version 3 a reporter gets only changes to raw tasks. This gives such a Vitest the parts of
// the later interface that jtr uses.
const { realpathSync } = require('node:fs');
const { createRequire } = require('node:module');
const { noteTransformErrors } = require('./transform-errors.cjs');

/** @param {any} suite @returns {any[]} */
const tasksUnder = (suite) =>
  suite.tasks.flatMap((/** @type {any} */ task) => [task, ...(task.tasks ? tasksUnder(task) : [])]);

/**
 * A state can be sent while hooks or retries may still change it. The duration comes last.
 * A type test has no duration, and gets its state once.
 * @param {any} task
 */
const isOver = ({ result, meta }) =>
  (meta?.typecheck ? result?.state : result?.duration) !== undefined;

/** @param {any} task */
function stateOf(task) {
  const state = task.result?.state;
  if ([state, task.mode].some((word) => word === 'skip' || word === 'todo')) return 'skipped';
  if (isOver(task)) return state === 'pass' ? 'passed' : 'failed';
  if (task.filepath) return state === 'fail' ? 'failed' : 'pending';
  return !task.result && isOver(task.file) ? 'skipped' : 'pending';
}

/** @param {any} task */
const asTest = (task) => ({
  task,
  result: () => ({ state: stateOf(task), errors: task.result?.errors }),
  diagnostic: () => ({
    duration: task.result?.duration,
    flaky: stateOf(task) === 'passed' && task.result.retryCount > 0,
  }),
});

/** @param {any} task */
const asSuite = (task) => ({ task, errors: () => task.result?.errors ?? [] });

/** @param {any} file */
const asModule = (file) => ({
  ...asSuite(file),
  state: () => stateOf(file),
  children: {
    allSuites: () =>
      tasksUnder(file)
        .filter((task) => task.tasks)
        .map(asSuite),
    allTests: (/** @type {string | undefined} */ state) =>
      tasksUnder(file)
        .filter((task) => !task.tasks && (!state || stateOf(task) === state))
        .map(asTest)
        .values(),
  },
});

/** @param {any} reporter @param {any} vitest */
function hooksFor(reporter, { state }) {
  /** @param {any} task */
  function onChange(task) {
    if (task.filepath && isOver(task)) reporter.onTestModuleEnd(asModule(task));
    if (task.tasks) return;
    if (stateOf(task) === 'pending') reporter.onTestCaseReady(asTest(task));
    else reporter.onTestCaseResult(asTest(task));
  }
  return {
    /** The type checker does not name its files. @param {any[]} [files] */
    onCollected(files) {
      const isChecked = (/** @type {any} */ file) => file.meta?.typecheck;
      for (const file of files ?? state.getFiles().filter(isChecked))
        reporter.onTestModuleCollected(asModule(file));
    },
    /** @param {[string][]} packs */
    onTaskUpdate(packs) {
      const tasks = packs.map(([id]) => state.idMap.get(id)).filter(Boolean);
      for (const task of tasks) if (!task.filepath) onChange(task);
      for (const task of tasks) if (task.filepath) onChange(task);
    },
    /** @param {any[]} files @param {unknown[]} errors */
    onFinished: (files, errors) => reporter.onTestRunEnd(files.map(asModule), errors),
  };
}

/** @param {any} vitest @param {any} reporter */
exports.modernize = (vitest, reporter) => {
  vitest.version ??= createRequire(realpathSync(process.argv[1]))('vitest/package.json').version;
  if (Number.parseInt(vitest.version, 10) >= 3) return;
  Object.assign(reporter, hooksFor(reporter, vitest));
  for (const owner of [vitest, ...vitest.projects]) owner.vite = owner.server;
  for (const { server } of vitest.projects) noteTransformErrors(server);
  vitest.import = (/** @type {string} */ id) => vitest.runner.executeId(id);
  const filter = vitest.filterTestsBySource.bind(vitest);
  /** @type {any[]} */
  let found = [];
  vitest.specifications = {
    getRelevantTestSpecifications: async () =>
      (await filter(found)).map((/** @type {any} */ pair) =>
        pair.moduleId ? pair : Object.assign(pair, { moduleId: pair[1] }),
      ),
  };
  vitest.filterTestsBySource = (/** @type {any[]} */ globbed) => {
    found = globbed;
    return vitest.specifications.getRelevantTestSpecifications();
  };
};
