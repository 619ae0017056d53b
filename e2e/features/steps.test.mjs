import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { named } from '../lib/node-project.mjs';
import { eventsOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { existing, expecting, resultsOf, stepsOf, withScripts } from '../lib/scripted.mjs';
import { processEnd, startServer } from '../lib/server.mjs';
import { jtrPath } from '../lib/tools.mjs';
import { startWatch } from '../lib/watch.mjs';

const BUILD = 'cp source.js built.js';
const STALE = {
  'source.js': 'module.exports = 2;',
  'built.js': 'module.exports = 1;',
  'a.test.js': expecting('fresh', "require('./built') === 2"),
};

describe('the steps of a script', sideBySide, () => {
  test('run before the tests, without checkers and without what follows', async () => {
    const scripts = {
      pretest: `npm run lint && ${BUILD}`,
      lint: 'eslint .',
      test: 'eslint . && tsc --noEmit && touch second && node --test && touch after',
      posttest: 'touch after',
    };
    await using project = await withScripts(scripts, STALE);
    const run = await project.jtr('run', '--json', 'a.test.js:2');
    assert.deepEqual(stepsOf(run), [`${BUILD}: passed`, 'touch second: passed']);
    assert.deepEqual(resultsOf(run), ['fresh: passed']);
    assert.deepEqual(existing(project, 'second', 'after'), ['second']);
  });

  test('are shown with their time, and a failure ends the run with its output @full', async () => {
    const scripts = { test: 'touch one && sh fail.sh && node --test' };
    const files = { 'fail.sh': 'printf "no schema" >&2; exit 3', 'a.test.js': named('a') };
    await using project = await withScripts(scripts, files);
    const { code, stdout, stderr } = await project.jtr('run');
    assert.equal(code, 1);
    assert.match(stdout, /^\$ touch one {2}✓ \d.*\n\$ sh fail.sh {2}✗ \d.*\n$/);
    assert.match(stderr, /`sh fail.sh` exited with code 3.*\n\s*no schema\n/);
  });

  test('follow the shell where it goes on after a failure @full', async () => {
    const scripts = { test: `false; sh missing.sh && touch no || ${BUILD} && node --test | cat` };
    await using project = await withScripts(scripts, STALE);
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run)], [0, ['fresh: passed']]);
    assert.deepEqual(existing(project, 'no'), []);
  });

  test('follow the shell where a failure skips commands or ends the script @full', async () => {
    const lines = [
      ['sh fail.sh || exit 1; node --test', 1, []],
      ['if ! sh fail.sh; then exit 2; fi; node --test', 1, []],
      ["sh -ec 'sh fail.sh; node --test'", 1, []],
      ['sh fail.sh && touch no; node --test', 0, ['a: passed']],
    ];
    await using project = await withScripts({}, { 'fail.sh': 'exit 3', 'a.test.js': named('a') });
    for (const [line, code, results] of lines) {
      project.write({ 'package.json': { scripts: { test: line } } });
      const run = await project.jtr('run', '--json');
      assert.deepEqual(
        [run.code, resultsOf(run), existing(project, 'no')],
        [code, results, []],
        line,
      );
    }
  });

  test('are turned off by an option, a setting or a client @full', async () => {
    await using project = await withScripts({ pretest: BUILD, test: 'node --test' }, STALE);
    assert.equal((await project.jtr('run', '--no-prepare')).code, 1);
    await using server = await startServer(project);
    const { commands } = await server.request('jtr/commandLine', { noPrepare: true });
    assert.equal(commands.length, 1);
    project.write({ 'jtr.json': { prepare: false } });
    assert.equal((await project.jtr('run')).code, 1);
    assert.equal(project.read('built.js'), STALE['built.js']);
  });

  test('are printed for a terminal, and run for a debugger @full', async () => {
    await using project = await withScripts({ pretest: BUILD, test: 'node --test' }, STALE);
    const { stdout } = await project.jtr('run', '--dry-run');
    assert.equal(project.read('built.js'), STALE['built.js']);
    assert.equal((await project.shell(stdout)).code, 0);
    project.write(STALE);
    assert.equal((await project.jtr('debug', '--json')).lines.length, 1);
    assert.equal(project.read('built.js'), STALE['source.js']);
  });

  test('make a change that no test imports pick their tests @full', async () => {
    await using project = await withScripts({ pretest: BUILD, test: 'node --test' }, STALE);
    const run = await project.jtr('run', '--json', '--related', 'source.js');
    assert.deepEqual(resultsOf(run), ['fresh: passed']);
  });

  test('may make the test files @full', async () => {
    const scripts = { test: 'mkdir out && cp template out/a.js && node --test out/*.js' };
    await using project = await withScripts(scripts, { template: named('made') });
    assert.deepEqual(resultsOf(await project.jtr('run', '--json')), ['made: passed']);
  });

  test('may leave a server running until the run ends @full', async () => {
    const scripts = { pretest: 'sleep 600 & echo $! > pid', test: 'node --test' };
    const alive = "process.kill(Number(fs.readFileSync('pid', 'utf8')), 0)";
    await using project = await withScripts(scripts, { 'a.test.js': expecting('up', alive) });
    assert.deepEqual(resultsOf(await project.jtr('run', '--json')), ['up: passed']);
    await processEnd(Number(project.read('pid')));
  });

  test('between two frameworks wait for the first to pass @full', async () => {
    const scripts = { test: `node --test && ${BUILD} && node --test` };
    await using project = await withScripts(scripts, STALE);
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run), stepsOf(run)], [1, ['fresh: failed'], []]);
    assert.match(eventsOf(run, 'notice')[0].message, /tests before them failed/);
    project.write({ 'source.js': STALE['built.js'], 'built.js': STALE['source.js'] });
    const next = await project.jtr('run', '--json');
    assert.deepEqual([next.code, resultsOf(next)], [1, ['fresh: passed', 'fresh: failed']]);
  });

  test('of another script are also those in substitutions, sourced files and traps @full', async () => {
    const scripts = {
      test: 'node --test a/*.js',
      'test:b': '. ./reset.sh && node --test b/*.js',
      'test:c': 'export URL=$(touch reset) && node --test c/*.js',
      'test:d': '. ./values.sh && ROOT=$(pwd) node --test d/*.js',
      release: 'VERSION=`touch released` node --test e/*.js',
      ship: "trap 'touch released' EXIT; node --test f/*.js",
    };
    await using project = await withScripts(scripts, {
      ...Object.fromEntries([...'abcdef'].map((name) => [`${name}/x.js`, named(name)])),
      'reset.sh': 'export A=1\ntouch reset\n',
      'values.sh': '# For tests\nif [ -z "$A" ]; then export A="$(echo 1)"; fi\n',
    });
    assert.deepEqual(resultsOf(await project.jtr('run', '--json')), ['a: passed', 'd: passed']);
    assert.deepEqual(existing(project, 'reset', 'released'), []);
    assert.deepEqual(resultsOf(await project.jtr('run', '--json', 'b/x.js')), ['b: passed']);
    assert.deepEqual(existing(project, 'reset', 'released'), ['reset']);
  });

  test('of a package that "test" does not reach run only when it is named @full', async () => {
    await using project = await withScripts(
      { test: 'node --test a.test.js' },
      {
        'a.test.js': named('a'),
        'demo/package.json': { scripts: { test: 'touch ../deployed' } },
        'tool/package.json': { scripts: { pretest: 'touch ../reset', test: 'node --test' } },
        'tool/b.test.js': named('b'),
      },
    );
    const whole = await project.jtr('run', '--json');
    assert.deepEqual([whole.code, resultsOf(whole)], [0, ['a: passed']]);
    assert.equal(eventsOf(whole, 'notice').length, 2);
    assert.deepEqual(existing(project, 'deployed', 'reset'), []);
    const both = await project.jtr('run', '--json', 'demo', 'tool');
    assert.deepEqual(resultsOf(both), ['b: passed', 'test: passed']);
    assert.deepEqual(existing(project, 'deployed', 'reset'), ['deployed', 'reset']);
  });

  test('of an inner package do not keep "test" from running the files that it finds @full', async () => {
    await using project = await withScripts(
      { test: 'node --test' },
      {
        'a/package.json': { scripts: { pretest: 'touch ../reset', test: 'node --test' } },
        'a/a.test.js': expecting('a', 'false'),
        'b/package.json': { scripts: { 'test:db': 'touch ../reset && node --test' } },
        'b/b.test.js': expecting('b', 'false'),
      },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run).sort()], [1, ['a: failed', 'b: failed']]);
    assert.deepEqual([eventsOf(run, 'notice'), existing(project, 'reset')], [[], []]);
  });

  test('of another test script run only when its tests are named @full', async () => {
    const scripts = {
      test: 'node --test unit/*.js',
      'test:db': 'touch reset && node --test db/*.js',
      release: 'touch released && node --test other/*.js && touch released',
    };
    const files = { 'unit/a.js': named('a'), 'db/b.js': named('b'), 'other/c.js': named('c') };
    await using project = await withScripts(scripts, files);
    const whole = await project.jtr('run', '--json');
    assert.deepEqual(resultsOf(whole).sort(), ['a: passed', 'c: passed']);
    assert.match(eventsOf(whole, 'notice')[0].message, /^Left out 1 test file: .*"test:db"/);
    assert.deepEqual(existing(project, 'reset', 'released'), []);
    assert.deepEqual(resultsOf(await project.jtr('run', '--json', 'db/b.js')), ['b: passed']);
    assert.deepEqual(existing(project, 'reset', 'released'), ['reset']);
  });

  test('that are suites of their own run only with the whole package @full', async () => {
    const scripts = {
      test: 'npm run test:conformance && npm run test:setup && node --test',
      'test:conformance': 'touch suite',
      'test:setup': 'touch prepared',
    };
    await using project = await withScripts(scripts, { 'a.test.js': named('a') });
    await project.jtr('run', 'a.test.js');
    assert.deepEqual(existing(project, 'suite', 'prepared'), ['prepared']);
    await project.jtr('run');
    assert.deepEqual(existing(project, 'suite'), ['suite']);
  });

  test('of a root that hands over to its packages run only for the root @full', async () => {
    const scripts = { test: 'touch prepared && DB=test npm test --workspaces' };
    await using project = await withScripts(scripts, {
      'a/package.json': { scripts: { test: 'node --test' } },
      'a/a.test.js': expecting('a', "process.env.DB === 'test'"),
    });
    assert.deepEqual(stepsOf(await project.jtr('run', '--json', 'a')), []);
    const run = await project.jtr('run', '--json');
    assert.deepEqual([stepsOf(run), resultsOf(run)], [['touch prepared: passed'], ['a: passed']]);
  });

  for (const command of [`${jtrPath} run`, 'sh ./indirect']) {
    test(`run once when the script is ${command.split('/').at(-1)} @full`, async () => {
      const scripts = { pretest: 'echo once >> log', test: command.replace(jtrPath, 'jtr') };
      await using project = await withScripts(scripts, {
        indirect: '$(echo jtr) run',
        'a.test.js': named('a'),
      });
      await project.shell(`ln -s "${jtrPath}" "${project.home}/bin/jtr"`);
      for (const line of ['jtr run', 'npm test']) {
        const { code, stdout, stderr } = await project.shell(line);
        assert.equal(code, 0, stdout + stderr);
        assert.equal(project.read('log'), 'once\n');
        rmSync(project.path('log'));
      }
    });
  }

  test('are repeated by a watch only for a source, and their output is no save @full', async () => {
    const scripts = { pretest: `${BUILD} && date +%N > stamp`, test: 'node --test' };
    await using project = await withScripts(scripts, STALE);
    await using watch = startWatch(project);
    assert.equal(stepsOf(await watch.nextRun()).length, 2);
    project.write({ 'source.js': 'module.exports = 3;' });
    const rebuilt = await watch.nextRun();
    assert.deepEqual([stepsOf(rebuilt).length, resultsOf(rebuilt)], [2, ['fresh: failed']]);
    project.write({ 'a.test.js': expecting('edited', "require('./built') === 3") });
    const edited = await watch.nextRun();
    assert.deepEqual([stepsOf(edited), resultsOf(edited)], [[], ['edited: passed']]);
  });

  test('are stopped by an interrupt @full', async () => {
    const scripts = { pretest: 'sleep 600', test: 'node --test' };
    await using project = await withScripts(scripts, { 'a.test.js': named('a') });
    const { child, done } = project.start('run', '--json');
    child.stdout.once('data', () => child.kill('SIGINT'));
    const run = await done;
    assert.deepEqual([run.code, stepsOf(run)], [130, ['sleep 600: cancelled']]);
  });

  test("see npm's variables and .npmrc, as the tests do @full", async () => {
    const check = 'process.title === "mine" && process.env.npm_package_config_db_port === "5"';
    await using project = await withScripts(undefined, {
      'package.json': {
        scripts: { pretest: 'echo $npm_lifecycle_event $BASH > seen', test: 'node --test' },
        config: { db: { port: 5 } },
      },
      '.npmrc': '\uFEFFnode-options="--title=mine"\r\nscript-shell=bash\r\n',
      'a.test.js': expecting('a', `${check} && process.env.PWD === process.cwd()`),
    });
    const run = await project.jtr('run', '--json', { env: { PWD: '/' } });
    assert.deepEqual(resultsOf(run), ['a: passed']);
    assert.match(project.read('seen'), /^pretest .*bash\n/);
  });
});
