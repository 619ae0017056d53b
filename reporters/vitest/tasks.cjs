// Applies the request to the tasks of a Vitest file. Workers and the reporter must agree on this.
const { FileSelection } = require('../shared/request.cjs');

/** @typedef {import('../shared/request.cjs').Declared} Declared */

/** Every test and suite of a collected file, parents first. @param {any} file @param {string} [project] */
function declareTasks(file, project) {
  const selection = new FileSelection(file.filepath, project);
  /** @type {Map<any, Declared>} */
  const tasks = new Map();
  /** @param {any} suite @param {Declared} [parent] */
  const visit = (suite, parent) => {
    for (const task of suite.tasks) {
      const isSuite = task.type === 'suite';
      const declared = selection.declare({
        parent,
        title: task.name,
        isSuite,
        line: task.location?.line,
      });
      tasks.set(task, declared);
      if (isSuite) visit(task, declared);
    }
  };
  visit(file);
  return tasks;
}

/** Whether Vitest means to run a test that was not picked. @param {Map<any, Declared>} tasks */
const runsUnpicked = (tasks) =>
  [...tasks].some(([{ mode }, { isSuite, isPicked }]) => !isSuite && !isPicked && mode === 'run');

/** @param {any} task */
const runs = (task) => task.mode === 'run';

/** Returns the tasks that it has skipped. @param {any} file one whose modes are settled @param {string} [project] */
function skipUnpicked(file, project) {
  const skipped = [];
  for (const [task, { isPicked }] of [...declareTasks(file, project)].reverse()) {
    const isNeeded = task.tasks?.length ? task.tasks.some(runs) : isPicked;
    if (isNeeded || !runs(task)) continue;
    task.mode = 'skip';
    skipped.push(task);
  }
  return skipped;
}

module.exports = { declareTasks, runsUnpicked, skipUnpicked };
