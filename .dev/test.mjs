// `./dev test`: runs the C and JavaScript tests, and ends with one count of them all.
import { globSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { run } from 'node:test';
import { inspect } from 'node:util';
import { start } from '../e2e/lib/process.mjs';
import { build, buildJtr, packageExtension } from '../e2e/lib/tools.mjs';
import { cpuSeconds, timeTable } from './clock.mjs';
import { parseRequest, patternsFor, select, shareJobs } from './selection.mjs';

const request = readRequest();
const count = { passed: 0, failed: 0 };
const failures = [];
const phases = [];
const costs = [];

function pass(name, tests = 1) {
  count.passed += tests;
  console.log(`ok    ${name}`);
}

function fail(name, details, tests = 1) {
  count.failed += tests;
  failures.push(`FAIL  ${name}\n${details.trimEnd().replace(/^/gm, '      ')}`);
  console.log(`FAIL  ${name}`);
}

const timed = (name, ms = 0) => `${name} (${(ms / 1000).toFixed(1)} s)`;

/** Runs a phase that has any files, and notes its time. */
async function phase(name, files, action) {
  if (files.length === 0) return;
  const [began, cpu] = [performance.now(), cpuSeconds()];
  const result = await action(files);
  phases.push({ name, seconds: (performance.now() - began) / 1000, cpu: cpuSeconds() - cpu });
  return result;
}

async function inParallel(items, limit, action) {
  const queue = items.values();
  const work = async () => {
    for (const item of queue) await action(item).catch((error) => fail(item, error.stack));
  };
  await Promise.all(Array.from({ length: limit }, work));
}

const programOf = (source) => `zig-out/sanitized/${source.replace(/\.c$/, '')}`;

async function runCProgram(source) {
  const env = { UBSAN_OPTIONS: 'print_stacktrace=1', ...process.env };
  const { code, signal, stdout, stderr } = await start(programOf(source), [], { env }).done;
  const started = stdout.match(/^\[ RUN +\]/gm)?.length ?? 0;
  const passed = stdout.match(/\[ +OK \]/g)?.length ?? 0;
  if (code === 0 && passed > 0 && passed === started) return pass(`${source} (${passed})`, passed);
  // A crash or a leak fails the program even when none of its tests failed.
  count.passed += passed;
  const notPassed = stdout.replace(/^\[ RUN +\].*\n\[ +OK \].*\n/gm, '');
  const name = `${source} (${signal ?? `exit code ${code}`})`;
  fail(name, notPassed + stderr, Math.max(started - passed, 1));
}

async function buildCTests(sources) {
  if (await build(...sources.map(programOf))) return;
  // Programs left from an earlier build must not pass in place of those that failed to build.
  for (const source of sources) rmSync(programOf(source), { force: true });
  await build(...sources.map(programOf));
}

function describeFailure({ cause, message }) {
  if (cause?.suppressed)
    return [cause.suppressed, cause.error]
      .map((each) => describeFailure({ cause: each }))
      .join('\n');
  if (!cause?.stack) return cause ? inspect(cause) : message;
  return cause.stack.replace(/\n +at .*node:(internal|async_hooks).*/g, '');
}

async function runJavaScriptFile(path, name) {
  const patterns = patternsFor(path, request.tiers, name);
  const execArgv = ['--disable-warning=ExperimentalWarning'];
  if (request.costs) execArgv.push('--import', import.meta.resolve('./report-cost.mjs'));
  const began = performance.now();
  const suites = [];
  for await (const { type, data } of run({ files: [path], execArgv, ...patterns })) {
    if (type === 'test:stdout' || type === 'test:stderr') {
      const cpu = /^CPU seconds: (.+)/.exec(data.message)?.[1];
      const seconds = (performance.now() - began) / 1000;
      if (cpu) costs.push({ name: path, seconds, cpu: Number(cpu) });
      else process.stdout.write(data.message);
    }
    if (type === 'test:diagnostic' && data.file) {
      // Node ignores an `only` that it was not asked to heed, and says so.
      if (data.message.includes('--test-only')) fail(`${data.file}:${data.line}`, 'Remove `only`.');
      else console.log(data.message);
    }
    if (type === 'test:start') suites[data.nesting] = data.name;
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const title = [...suites.slice(0, data.nesting), data.name].join(' > ');
    const { error, type: kind, duration_ms: duration } = data.details;
    if (error) {
      if (error.failureType !== 'subtestsFailed') fail(title, describeFailure(error));
    } else if (data.skip || data.todo) {
      fail(title, 'Tests may not be skipped.');
    } else if (resolve(data.name) === data.file) {
      // A file whose tests are all tagged would pass for empty: it must be named *.full.test.mjs.
      if (!patterns.testNamePatterns) fail(title, 'The file has no test of its own tier.');
    } else if (kind !== 'suite') {
      pass(timed(title, duration));
    }
  }
}

async function runJavaScriptTests(paths, name, jobs = request.jobs) {
  const { files, testsInEach } = shareJobs(jobs, paths.length);
  process.env.JTR_TESTS_AT_ONCE = testsInEach;
  await inParallel(paths, files, (path) => runJavaScriptFile(path, name));
}

/**
 * Each e2e/editor/NAME/suite.mjs exports `files`, the paths of its tests, and `run(files, options)`,
 * which gives `{ name, durationMs, error }` for each test. The options are `vsix` and `name`, a
 * text that the names must hold. It may export `mistakesIn(files)`, to stop a run before it starts.
 */
async function runEditorSuites(suites, name) {
  try {
    const vsix = await packageExtension();
    for (const { run, files, path } of suites) {
      const results = await run(files, { vsix, name }).catch((error) => [
        { name: path, error: error.stack },
      ]);
      if (results.length === 0 && !name) fail(path, 'The suite ran no test.');
      for (const result of results) {
        if (result.error) fail(result.name, result.error);
        else pass(timed(result.name, result.durationMs));
      }
    }
  } catch (error) {
    fail('The editor tests did not run.', error.message);
  }
}

function readRequest() {
  try {
    return parseRequest(process.argv.slice(2));
  } catch (error) {
    console.error(`dev: ${error.message}`);
    process.exit(2);
  }
}

const find = (suite, pattern) => (request.suites.includes(suite) ? globSync(pattern).sort() : []);

const editorSuites = await Promise.all(
  find('editor', 'e2e/editor/*/suite.mjs').map(async (path) => ({
    ...(await import(`../${path}`)),
    path,
  })),
);
const { name, groups } = select(request, [
  find('unit', '{src,adapters/frameworks,e2e/fuzz}/**/*_test.c').filter(
    (path) => !path.startsWith('src/os/windows/'),
  ),
  find('unit', 'e2e/harness/*.test.mjs'),
  find('e2e', 'e2e/**/*.test.mjs').filter((path) => !/^e2e\/(harness|platforms)\//.test(path)),
  find('platforms', 'e2e/platforms/*.test.mjs'),
  ...editorSuites.map(({ files }) => files),
]);
const [c, scripts, e2e, platforms, ...editorFiles] = groups;
const editor = editorSuites
  .map((suite, index) => ({ ...suite, files: editorFiles[index] }))
  .filter(({ files }) => files.length > 0);

const mistakes = editor.flatMap(({ mistakesIn, files }) => mistakesIn?.(files) ?? []);
if (mistakes.length > 0) {
  fail('Nothing was started, as a plan has a mistake.', mistakes.join('\n'));
} else {
  const runFiles = (paths) => runJavaScriptTests(paths, name);
  if (!name) {
    await phase('build the C tests', c, buildCTests);
    await phase('C tests', c, () => inParallel(c, request.jobs, runCProgram));
  }
  await phase('JavaScript unit tests', scripts, runFiles);
  if ((await phase('build jtr', e2e, buildJtr)) === false) {
    fail('./dev build', 'The end-to-end tests did not run.');
  } else await phase('end-to-end tests', e2e, runFiles);
  // The platforms' builds use every core.
  await phase('platforms', platforms, () => runJavaScriptTests(platforms, name, 1));
  await phase('VS Code', editor, () => runEditorSuites(editor, name));
}

costs.sort((a, b) => b.cpu - a.cpu);
if (costs.length > 0) console.log(`\n${timeTable('File', costs)}`);
if (phases.length > 0) console.log(`\n${timeTable('Phase', phases)}`);

// Last, because a long log is read from its end.
if (failures.length > 0) console.log(`\n${failures.join('\n')}\n`);
if (count.passed + count.failed === 0) console.log('No test ran.');
console.log(`${count.passed} passed, ${count.failed} failed`);
process.exitCode = count.failed > 0 || count.passed === 0 ? 1 : 0;
