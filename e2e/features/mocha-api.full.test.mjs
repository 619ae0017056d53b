import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { announcedUrl, attach } from '../lib/debugger.mjs';
import { eventsOf, outputsOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { errorsOf } from '../lib/running.mjs';
import { resultsOf, withScripts } from '../lib/scripted.mjs';
import { processEnd } from '../lib/server.mjs';
import { startWatch } from '../lib/watch.mjs';

const SET_UP = `const fs = require('node:fs');
  const exported = require('mocha');
  const Mocha = exported.Mocha ?? exported;
  globalThis.db = 'test';
  const mocha = new Mocha({ ui: 'tdd' });
  mocha.addFile('checks/a.js').addFile('checks/b.js');`;
const RUN = `mocha.run((failures) => {
  fs.writeFileSync('failures', String(failures));
  process.exitCode = failures;
});`;
const A_PASSES = ['db: passed'];
const ALL = ['db: passed', 'wrong: failed', 'b: passed'];

const withProgram = (program, files, toolkit = 'current') =>
  withScripts(
    undefined,
    {
      'package.json': { scripts: { test: 'node task.js' }, devDependencies: { mocha: '*' } },
      'task.js': program,
      'checks/a.js': `test('db', () => { console.log('said'); require('node:assert').equal(db, 'test'); });
        test('wrong', () => require('node:fs').statSync('mended'));`,
      'checks/b.js': "test('b', () => db.length);",
      ...files,
    },
    { toolkit },
  );

async function outcomeOf(project, ...args) {
  const run = await project.jtr('run', '--json', ...args);
  return [run.code, resultsOf(run)];
}

describe('a program that runs files with `new Mocha()`', sideBySide, () => {
  for (const toolkit of ['current', 'previous', 'oldest']) {
    test(`runs the picked tests with its own set-up, in the ${toolkit} Mocha`, async () => {
      await using project = await withProgram(SET_UP + RUN, {}, toolkit);
      const picked = await project.jtr('run', '--json', 'checks/a.js:1');
      assert.deepEqual([picked.code, resultsOf(picked)], [0, A_PASSES], picked.stdout);
      assert.equal(outputsOf(picked, 'db'), 'said\n');
      assert.equal(project.read('failures'), '0');
      assert.deepEqual(await outcomeOf(project), [1, ALL]);
      assert.equal(project.read('failures'), '1');
      project.write({ mended: '' });
      assert.deepEqual(await outcomeOf(project, '--failed'), [0, ['wrong: passed']]);
    });
  }

  test('may import Mocha, load modules, and have root hooks and a config that it ignores', async () => {
    await using project = await withProgram('', {
      'package.json': { type: 'module', scripts: { test: 'node task.js' } },
      '.mocharc.json': { ignore: 'checks/*', spec: 'other.js' },
      'other.js': "it('other', () => {});",
      'task.js': `import Mocha from 'mocha';
        const mocha = new Mocha({ rootHooks: { beforeEach() { this.db = 'test'; } } });
        await mocha.addFile('checks/a.js').addFile('checks/hooks.js').loadFilesAsync();
        mocha.run().on('end', () => process.exit(0));`,
      'checks/hooks.js': "before(() => { globalThis.isUp = true; }); it('hooks', () => {});",
      'checks/a.js': "await 0; it('db', function () { if (!isUp || !this.db) throw 1; });",
    });
    assert.deepEqual(await outcomeOf(project, 'checks/a.js'), [0, A_PASSES]);
    assert.deepEqual(await outcomeOf(project), [0, [...A_PASSES, 'hooks: passed']]);
  });

  test('fails by its own callback after tests that passed', async () => {
    await using project = await withProgram(`${SET_UP} mocha.run(() => process.exit(3));`);
    assert.deepEqual(await outcomeOf(project, 'checks/b.js'), [1, ['b: passed', 'test: failed']]);
  });

  test('is told of a file that cannot load', async () => {
    await using project = await withProgram(SET_UP + RUN, { 'checks/a.js': 'missing();' });
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run), project.read('failures')], [1, ['b: passed'], '1']);
    assert.match(errorsOf(run), /missing is not defined/);
  });

  test('fails when a test ends its process', async () => {
    const files = { 'checks/a.js': "test('exits', () => process.exit(0));" };
    await using project = await withProgram(SET_UP + RUN, files);
    const { code, lines } = await project.jtr('run', '--json');
    assert.deepEqual([code, lines.at(-1).passed, lines.at(-1).errored], [1, 0, 2]);
  });

  test('may have a Mocha for each file', async () => {
    await using project = await withProgram(`${SET_UP}
      const each = (file, next) => new Mocha({ ui: 'tdd', failZero: true }).addFile(file).run((failures) => {
        process.exitCode ||= failures;
        next?.();
      });
      each('checks/a.js', () => each('checks/b.js'));`);
    assert.deepEqual(await outcomeOf(project), [1, ALL]);
    assert.deepEqual(await outcomeOf(project, 'checks/b.js'), [0, ['b: passed']]);
    assert.deepEqual(await outcomeOf(project, 'checks/a.js:1'), [0, A_PASSES]);
  });

  test('keeps a test that it adds by hand after loading', async () => {
    await using project = await withProgram(
      `${SET_UP} mocha.loadFilesAsync().then(() => {
        mocha.suite.addTest(new Mocha.Test('own', () => { throw new Error('by hand'); }));
        ${RUN}
      });`,
      { mended: '' },
    );
    const run = await project.jtr('run', '--json');
    assert.equal(run.code, 1);
    assert.match(errorsOf(run), /by hand/);
  });

  test('is judged by its exit code if it has loaded its files itself', async () => {
    await using project = await withProgram(`${SET_UP} mocha.loadFiles(); ${RUN}`);
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run)], [1, ['test: failed']]);
    assert.match(eventsOf(run, 'output')[0].text, /\d failing/);
  });

  test('is measured from its start, also in sources that it compiles', async () => {
    await using project = await withProgram(
      `require('tsx/cjs'); globalThis.lib = require('./lib.ts'); ${SET_UP} ${RUN}`,
      {
        'lib.ts': `type Count = number;
          export function used(): Count {
            return 1;
          }
          export function unused(): Count {
            return 2;
          }`,
        'checks/a.js': "test('db', () => lib.used());",
      },
    );
    const run = await project.jtr('run', '--json', '--coverage');
    assert.deepEqual([run.code, resultsOf(run)], [0, ['db: passed', 'b: passed']]);
    const { files } = eventsOf(run, 'coverage')[0];
    assert.deepEqual(files.find(({ file }) => file === 'lib.ts').uncoveredLines, [6, 7]);
  });

  test("is measured inside the script's own c8, which still gets its counts", async () => {
    await using project = await withProgram(SET_UP + RUN, {
      'package.json': {
        scripts: { test: 'c8 --include=lib.js --check-coverage --lines=50 node task.js' },
      },
      'lib.js':
        'exports.used = () => 1;\nexports.unused = () => {\n  return 2;\n};\nexports.more = 3;',
      'checks/a.js': "test('db', () => require('../lib.js').used());",
    });
    const run = await project.jtr('run', '--json', '--coverage');
    assert.deepEqual([run.code, resultsOf(run)], [0, ['db: passed', 'b: passed']], run.stdout);
    const { files } = eventsOf(run, 'coverage')[0];
    assert.deepEqual(files.find(({ file }) => file === 'lib.js').uncoveredLines, [3]);
  });

  test('can be debugged, without its time limit', async () => {
    await using project = await withProgram(`${SET_UP} mocha.timeout(1); ${RUN}`, {
      'checks/b.js': "test('b', (done) => {\ndebugger; setTimeout(done, 20); });",
    });
    const run = project.start('debug', 'checks/b.js');
    using session = await attach(await announcedUrl(run));
    assert.equal((await session.paused()).line, 2);
    assert.equal(await session.evaluate('db'), 'test');
    session.post('Debugger.resume');
    const { code, stdout, stderr } = await run.done;
    assert.equal(code, 0, stdout + stderr);
  });

  test('runs again in a watch, reports at once, and ends on an interrupt', async () => {
    await using project = await withProgram(SET_UP + RUN);
    await using watch = startWatch(project);
    assert.deepEqual(resultsOf(await watch.nextRun()), ALL);
    project.write({
      'checks/b.js': `test('pid', () => require('node:fs').writeFileSync('pid', String(process.pid)));
        test('waits', function () { this.timeout(0); return new Promise(() => setInterval(() => {}, 99)); });`,
    });
    await watch.nextEvent(({ event, titles }) => event === 'result' && titles[0] === 'pid');
    watch.child.kill('SIGINT');
    await watch.done;
    await processEnd(Number(project.read('pid')));
  });
});
