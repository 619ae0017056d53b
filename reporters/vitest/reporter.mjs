// Reports a Vitest run, from its main process.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
/** @type {typeof import('../shared/channel.cjs')} */
const { send, sendOutput } = require('../shared/channel.cjs');
/** @type {typeof import('../shared/errors.cjs')} */
const { describeError } = require('../shared/errors.cjs');
/** @type {typeof import('../shared/finishing.cjs')} */
const { awaitFinishing } = require('../shared/finishing.cjs');
/** @type {typeof import('../shared/request.cjs')} */
const { hasTimeout, isNarrowed, placeOf } = require('../shared/request.cjs');
/** @type {typeof import('./browser.cjs')} */
const { answerBrowser } = require('./browser.cjs');
/** @type {typeof import('./configure.cjs')} */
const { checkFiles, configure } = require('./configure.cjs');
/** @type {typeof import('./evidence.cjs')} */
const { attachmentsOf } = require('./evidence.cjs');
/** @type {typeof import('./hooks.cjs')} */
const hooks = require('./hooks.cjs');
/** @type {typeof import('./inputs.cjs')} */
const { recordRun, sendInputs } = require('./inputs.cjs');
/** @type {typeof import('./isolation.cjs')} */
const { sharesModules } = require('./isolation.cjs');
/** @type {typeof import('./legacy.cjs')} */
const { modernize } = require('./legacy.cjs');
/** @type {typeof import('./tasks.cjs')} */
const { declareTasks, runsUnpicked } = require('./tasks.cjs');
/** @type {typeof import('./transform-errors.cjs')} */
const { withSource } = require('./transform-errors.cjs');
/** @type {typeof import('./turn.cjs')} */
const turn = require('./turn.cjs');

/**
 * Vitest has already printed the values, and put the frames through source maps.
 * @param {any} error @param {string} root of the project
 */
function describe(error, root) {
  const described = describeError(error, error?.expected === undefined ? null : error);
  const report = withSource(described, error, root);
  /** @type {{ method?: string, file: string, line: number, column: number }[]} */
  const frames = error?.stacks ?? [];
  const lines = frames.map(({ method, file, line, column }) =>
    method ? `    at ${method} (${file}:${line}:${column})` : `    at ${file}:${line}:${column}`,
  );
  return lines.length > 0 ? { ...report, stack: lines.join('\n') } : report;
}

/** The errors of the nearest suite, or of the file, that has any. @param {any} task @returns {unknown[]} */
function errorsAround(task) {
  for (let suite = task.suite; suite; suite = suite.suite) {
    if (suite.result?.errors?.length) return suite.result.errors;
  }
  return task.file.result?.errors ?? [];
}

/** One project's run of one file. */
class FileRun {
  /** @type {Map<string, import('../shared/request.cjs').Declared>} by task id */
  #declared = new Map();
  /** @type {Set<string>} */
  #reported = new Set();
  /** @type {Map<string, string>} as collected: Vitest changes a task's mode when it gives up on it */
  #modes = new Map();
  hasEnded = false;

  /** @param {import('../shared/channel.cjs').FilePlace} file @param {string} root */
  constructor(file, root) {
    this.file = file;
    this.root = root;
    send({ type: 'file', ...file });
  }

  /** @param {any} file its task */
  collect(file) {
    const tasks = declareTasks(file, this.file.project);
    for (const [{ id, mode }, declared] of tasks) {
      this.#declared.set(id, declared);
      this.#modes.set(id, mode);
    }
    return tasks;
  }

  /** @param {any} task */
  #declaration(task) {
    if (!this.#declared.has(task.id)) this.collect(task.file);
    return this.#declared.get(task.id);
  }

  /** @param {any} task */
  start(task) {
    const declared = this.#declaration(task);
    const runs = task.mode === 'run' && task.result?.state !== 'skip';
    if (!declared || !runs) return this.file;
    const place = placeOf(this.file, declared);
    send({ type: 'start', ...place });
    return place;
  }

  /** @param {any} test @param {boolean} isFinal whether the file has ended */
  result(test, isFinal) {
    const { task } = test;
    const declared = this.#declaration(task);
    let { state: status, errors = [] } = test.result();
    if (!declared || this.#reported.has(task.id) || status === 'pending') return;
    if (status === 'skipped') {
      if (!declared.isPicked) return;
      // The tests under a failed beforeAll count as skipped, and its error comes after them.
      const wasMeantToRun = this.#modes.get(task.id) === 'run' && !task.result?.pending;
      if (wasMeantToRun && !isFinal) return;
      errors = wasMeantToRun ? errorsAround(task) : [];
      if (errors.length > 0) status = 'errored';
      else if (this.#modes.get(task.id) === 'todo') status = 'todo';
    }
    this.#reported.add(task.id);
    const { duration, flaky } = test.diagnostic() ?? {};
    const place = placeOf(this.file, declared);
    send({
      type: 'result',
      ...place,
      status,
      durationMs: duration,
      flaky,
      errors: errors.map((/** @type {unknown} */ error) => describe(error, this.root)),
      attachments: attachmentsOf(task),
    });
  }

  /** @param {any} module @param {unknown} [crash] why it may have stopped short */
  end(module, crash) {
    if (this.hasEnded) return;
    this.hasEnded = true;
    for (const suite of [module, ...module.children.allSuites()]) {
      const titles = suite === module ? [] : this.#declaration(suite.task)?.titles;
      for (const error of suite.errors())
        send({ type: 'error', ...this.file, titles, error: describe(error, this.root) });
    }
    for (const test of module.children.allTests()) this.result(test, true);
    send({
      type: 'fileEnd',
      ...this.file,
      error: crash && describe(crash, this.root),
      sharesModules: module.project && sharesModules(module.project.config),
    });
    this.#declared.clear();
  }
}

const BAIL_CAUSE = 'Vitest stopped early, as its bail option asks.';

/** @param {any} vitest */
const hasBailed = ({ config, state }) =>
  config.bail > 0 && state.getCountOfFailedTests() >= config.bail;

export default class JtrReporter {
  /** @type {Map<string, FileRun>} by the id of the file's task */
  #runs = new Map();
  /** @type {any} */
  #vitest;

  /** @param {any} file a file's task */
  #rootOf({ projectName }) {
    const isOwner = (/** @type {any} */ { config }) => (config.name || '') === (projectName || '');
    return (this.#vitest.projects.find(isOwner) ?? this.#vitest).config.root;
  }

  /** @param {any} file a file's task */
  #runOf(file) {
    if (!hooks.tasks.report(file)) process.exit(1);
    const names = [
      this.#vitest.projects.length > 1 && file.projectName,
      file.meta?.typecheck && 'types',
    ];
    const run =
      this.#runs.get(file.id) ??
      new FileRun(
        { file: file.filepath, project: names.filter(Boolean).join(' ') },
        this.#rootOf(file),
      );
    this.#runs.set(file.id, run);
    return run;
  }

  /** @param {any} vitest */
  follow(vitest) {
    this.#vitest = vitest;
    modernize(vitest, this);
  }

  /** @param {any} vitest */
  async onInit(vitest) {
    this.follow(vitest);
    await recordRun(
      vitest,
      () => turn.wait?.(vitest),
      () => configure(vitest),
    );
  }

  /** @param {any} project */
  onBrowserInit(project) {
    answerBrowser(project);
  }

  /** @param {any[]} specifications */
  onTestRunStart(specifications) {
    checkFiles(specifications);
    turn.begin?.(specifications);
  }

  /** @param {any} module */
  onTestModuleQueued(module) {
    this.#runOf(module.task);
  }

  /** @param {any} module */
  onTestModuleCollected(module) {
    const file = module.task;
    const tasks = this.#runOf(file).collect(file);
    const isSelected = isNarrowed() && !file.meta?.typecheck;
    // A file that failed as it was collected has not had its modes settled.
    if (isSelected && file.result?.state !== 'fail') hooks.selection.report(!runsUnpicked(tasks));
  }

  /** See announce.mjs. @param {[string][]} updates */
  onTaskUpdate(updates) {
    const { state } = this.#vitest;
    for (const [id] of hasTimeout() ? updates : []) {
      const task = state.idMap.get(id);
      if (task?.type !== 'test') continue;
      if (task.result?.duration !== undefined) this.onTestCaseResult(state.getReportedEntity(task));
      else if (task.result?.state === 'run') this.#runOf(task.file).start(task);
    }
  }

  /** @param {any} test */
  onTestCaseReady(test) {
    this.#runOf(test.task.file).start(test.task);
  }

  /** @param {any} test */
  onTestCaseResult(test) {
    this.#runOf(test.task.file).result(test, false);
  }

  /** @param {any} module */
  onTestModuleEnd(module) {
    const isCutShort = () => !module.children.allTests('pending').next().done;
    this.#runOf(module.task).end(
      module,
      hasBailed(this.#vitest) && isCutShort() ? BAIL_CAUSE : undefined,
    );
  }

  /** A log can arrive before its test's start. @param {{ taskId?: string, content: string, type: string }} log */
  onUserConsoleLog({ taskId, content, type }) {
    const { config, state } = this.#vitest;
    const task = hooks.state.check(state.idMap) ? state.idMap.get(taskId) : undefined;
    const entity = task && state.getReportedEntity?.(task);
    if (config.silent === true || config.onConsoleLog?.(content, type, entity) === false) return;
    const run = task ? this.#runOf(task.file ?? task) : undefined;
    sendOutput(run && task.type === 'test' ? run.start(task) : (run?.file ?? {}), content);
  }

  /** @param {any[]} modules @param {any[]} errors */
  onTestRunEnd(modules, errors) {
    const crash = errors.find((error) => !error.VITEST_TEST_PATH);
    let isCrashReported = false;
    for (const module of modules) {
      const isUnfinished = ['queued', 'pending'].includes(module.state());
      if (isUnfinished && !this.#runs.has(module.task.id)) continue;
      this.#runOf(module.task).end(module, isUnfinished ? crash : undefined);
      isCrashReported ||= isUnfinished;
    }
    const { config } = this.#vitest;
    for (const error of errors) {
      if (error === crash && isCrashReported) continue;
      const { message, ...rest } = describe(error, config.root);
      const text = `${error.type ?? 'Unhandled error'}: ${message}`;
      const file = error.VITEST_TEST_PATH;
      if (config.dangerouslyIgnoreUnhandledErrors) send({ type: 'notice', text });
      else send({ type: 'error', file, late: true, error: { ...rest, message: text } });
    }
    const ran = modules.flatMap(({ task }) => {
      const place = this.#runs.get(task.id)?.file;
      return place ? [{ place, task }] : [];
    });
    sendInputs(ran, hasBailed(this.#vitest));
    turn.end?.();
    send({
      type: 'end',
      aborted: Boolean(crash),
      cause: hasBailed(this.#vitest) ? BAIL_CAUSE : undefined,
    });
    awaitFinishing('Vitest');
  }
}
