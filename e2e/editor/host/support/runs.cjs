// Starts runs, and reads what the editor has recorded of them.
const vscode = require('vscode');
const { command, controller } = require('./extension.cjs');
const { appears } = require('./wait.cjs');
const { defer, open, uriOf } = require('./workspace.cjs');

const STATES = ['unset', 'queued', 'running', 'passed', 'failed', 'skipped', 'errored'];
const GROUPS = { run: 2, debug: 4 };

const flatten = (results) => results.flatMap((result) => [result, ...flatten(result.children)]);

/**
 * Waits for the run that `start` causes. `verdicts` has the state of all that got one, and
 * `messages` their messages, both by the file's name and the item's label.
 */
async function recordRun(start) {
  const before = vscode.tests.testResults[0];
  await start();
  const run = await appears(
    () => vscode.tests.testResults[0] !== before && vscode.tests.testResults[0],
  );
  const verdicts = {};
  const messages = {};
  for (const { uri, label, taskStates } of flatten(run.results)) {
    if (!taskStates[0]?.state) continue;
    const file = uri.path.split('/').at(-1);
    const key = file === label ? file : `${file} ${label}`;
    verdicts[key] = STATES[taskStates[0].state];
    messages[key] = taskStates[0].messages;
  }
  return { verdicts, messages };
}

const runCommand = (...args) => recordRun(() => command(...args));
const verdictsOf = async (...args) => (await runCommand(...args)).verdicts;

const idPath = (item) => (item ? `${idPath(item.parent)}\0${item.id}` : 'jtr');

/** As the buttons of the Test Explorer do. */
async function startItems(group, items) {
  for (const item of items) {
    const known = () => command('vscode.testing.getTestsInFile', item.uri);
    await appears(async () => (await known()).some((path) => path.join('\0') === idPath(item)));
  }
  await command('vscode.runTestsById', GROUPS[group], ...items.map(idPath));
}

const runItems = (...items) => recordRun(() => startItems('run', items));

/**
 * Notes the calls on each TestRun, and passes them on. The editor tells an extension neither a
 * test's output nor its state before the run's end. `recorded` picks the runs that show verdicts
 * from the server's record in place of all others.
 */
function overhearRuns({ recorded = false } = {}) {
  const heard = { calls: [], requests: [] };
  const target = controller();
  const { createTestRun } = target;
  target.createTestRun = (request, ...rest) => {
    const run = createTestRun(request, ...rest);
    if ((run.name === 'Recorded verdicts') !== recorded) return run;
    heard.requests.push(request);
    for (const method of [
      'enqueued',
      'started',
      'passed',
      'failed',
      'appendOutput',
      'addCoverage',
      'end',
    ]) {
      const real = run[method];
      run[method] = (...args) => {
        const [item, text] = method === 'appendOutput' ? [args[2], args[0]] : [args[0]];
        heard.calls.push({ method, item, label: item?.label, text, messages: args[1] });
        return real(...args);
      };
    }
    return run;
  };
  defer(() => Object.assign(target, { createTestRun }));
  heard.has = (method, label) =>
    heard.calls.some((call) => call.method === method && call.label === label);
  return heard;
}

async function lensesOf(path) {
  await open(path);
  const lenses = await command('vscode.executeCodeLensProvider', uriOf(path), 100);
  return lenses.map(({ range, command }) => ({ line: range.start.line, ...command }));
}

const lensTitles = async (path) =>
  (await lensesOf(path)).map(({ line, title }) => `${line} ${title}`);

/** Waits for a lens, and returns what a click on it does. */
async function lensAction(path, line, title) {
  const lens = await appears(async () =>
    (await lensesOf(path)).find((lens) => lens.line === line && lens.title === title),
  );
  return () => command(lens.command, ...lens.arguments);
}

const clickLens = async (...lens) => (await lensAction(...lens))();

module.exports = {
  clickLens,
  lensAction,
  lensTitles,
  overhearRuns,
  recordRun,
  runCommand,
  runItems,
  startItems,
  verdictsOf,
};
