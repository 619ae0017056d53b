// `./dev test`: runs the C and JavaScript tests, and ends with one count of them all.
import { globSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { run } from 'node:test';
import { inspect } from 'node:util';
import { start } from '../e2e/lib/process.mjs';
import { build, buildJtr, packageExtension } from '../e2e/lib/tools.mjs';
import { parseRequest, select } from './selection.mjs';

const cores = availableParallelism();
const count = { passed: 0, failed: 0 };
const failures = [];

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

async function runCTests(sources) {
  if (sources.length === 0) return;
  if (!(await build(...sources.map(programOf)))) {
    // Programs left from an earlier build must not pass in place of those that failed to build.
    for (const source of sources) rmSync(programOf(source), { force: true });
    await build(...sources.map(programOf));
  }
  const queue = sources.values();
  const work = async () => {
    for (const source of queue) {
      await runCProgram(source).catch((error) => fail(source, error.message));
    }
  };
  await Promise.all(Array.from({ length: cores }, work));
}

function describeFailure({ cause, message }) {
  if (!cause?.stack) return cause ? inspect(cause) : message;
  return cause.stack.replace(/\n +at .*node:(internal|async_hooks).*/g, '');
}

async function runJavaScriptTests(files, name, concurrency = cores) {
  if (files.length === 0) return;
  const testNamePatterns = name && [new RegExp(RegExp.escape(name))];
  const suites = [];
  for await (const { type, data } of run({ files, concurrency, testNamePatterns })) {
    if (type === 'test:stdout' || type === 'test:stderr') process.stdout.write(data.message);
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
      if (!name) fail(title, 'The file has no test.');
    } else if (kind !== 'suite') {
      pass(timed(title, duration));
    }
  }
}

/**
 * Each e2e/editor/NAME/suite.mjs exports `files`, the paths of its tests, and `run(files, options)`,
 * which gives `{ name, durationMs, error }` for each test. The options are `vsix` and `name`, a
 * text that the names must hold. It may export `mistakesIn(files)`, to stop a run before it starts.
 */
async function runEditorSuites(suites, name) {
  if (suites.length === 0) return;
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

const request = readRequest();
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
  find('unit', ['reporters/**/*.test.{js,cjs,mjs}', 'e2e/harness/*.test.mjs']),
  find('e2e', 'e2e/{.,cli,server,frameworks,features,robustness,editor}/*.test.mjs'),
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
  if (!name) await runCTests(c);
  await runJavaScriptTests(scripts, name);
  if (e2e.length > 0 && !(await buildJtr()))
    fail('./dev build', 'The end-to-end tests did not run.');
  else await runJavaScriptTests(e2e, name);
  await runJavaScriptTests(platforms, name, 1); // their builds use every core
  await runEditorSuites(editor, name);
}

// Last, because a long log is read from its end.
if (failures.length > 0) console.log(`\n${failures.join('\n')}\n`);
if (count.passed + count.failed === 0) console.log('No test ran.');
console.log(`${count.passed} passed, ${count.failed} failed`);
process.exitCode = count.failed > 0 || count.passed === 0 ? 1 : 0;
