// The Windows binary under wine.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { eventsOf, nodesOf, outputsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { startServer, titlesOf } from '../lib/server.mjs';
import { processesWith, untilNoProcessHas } from './processes.mjs';
import {
  createWindowsProject,
  jtrExe,
  mount,
  nodeExe,
  startWine,
  temporaryFolderOf,
  windowsPath,
} from './wine.mjs';

after(await startWine());

const NODE_TEST = "const { test } = require('node:test');";
const MANIFEST = { 'package.json': { scripts: { test: 'node --test' } } };
const testFile = (...lines) => [NODE_TEST, ...lines].join('\r\n');
const filesOf = ({ lines }) => lines.map(({ file }) => file);

const HOSTILE_TITLES = [
  'a "quoted" word',
  'odd " & echo injected > injected & rem ',
  'loud !PATH!',
  'a ^ b | c < d > e (f)',
  'ends with \\',
  'é 日本語 😀',
];
// Wine's cmd expands again what a caret or an expansion has left. So these name no variable, and
// cannot be tried on a batch file.
const PERCENT_TITLES = ['100%', '50% of 20% is', '%1 %* %%'];
const logsItself = (title) =>
  `test(${JSON.stringify(title)}, (t) => require('node:fs').appendFileSync('log', t.name + '\\n'));`;

/** Wine hides links from Node, which would load such a package once under each of its paths. */
function copyLinks(project, ...packages) {
  for (const link of packages.map((name) => project.path('node_modules', name))) {
    const target = realpathSync(link);
    rmSync(link);
    cpSync(target, link, { recursive: true });
  }
}

describe('listing on Windows', () => {
  test('takes every spelling of a path, and prints one', async () => {
    await using project = await createWindowsProject(
      {
        ...MANIFEST,
        'src/日本 é.test.js': testFile("test('😀', () => {});"),
        'b.test.js': testFile(),
      },
      { folder: 'my prøject' },
    );
    const absolute = windowsPath(project.path('src/日本 é.test.js'));
    for (const target of [
      'src',
      '.\\src\\日本 é.test.js:2',
      'SRC\\',
      absolute,
      `z${absolute.slice(1)}`,
    ]) {
      const listing = await project.jtr('list', '--json', target);
      assert.deepEqual(
        nodesOf(listing).map(({ file, title, line }) => [file, title, line]),
        [['src/日本 é.test.js', '😀', 2]],
        `${target}: ${listing.stderr}`,
      );
      assert.doesNotMatch(listing.stdout, /\r/);
    }
  });

  test('reads a config, past the limit of 260 characters too', async () => {
    const deep = `${'a-long-name/'.repeat(25)}a.check.js`;
    await using project = await createWindowsProject({
      'package.json': { devDependencies: { jest: '30' } },
      'jest.config.js':
        "module.exports = { rootDir: require('node:path').join(__dirname, 'lib'), testMatch: ['<rootDir>/**/*.check.js'], testPathIgnorePatterns: ['<rootDir>/old/'] };",
      [`lib/${deep}`]: "test('deep', () => {});",
      'lib/old/b.check.js': "test('old', () => {});",
    });
    assert.deepEqual(filesOf(await project.jtr('list', '--json')), [`lib/${deep}`]);
  });

  test('works at the root of a drive and on a share', async () => {
    await using project = await createWindowsProject({
      ...MANIFEST,
      'a.test.js': testFile("test('a');"),
    });
    for (const [device, target, file] of [
      ['x:', 'x:\\', 'X:/a.test.js'],
      // Wine resolves a share to the drive that holds it.
      ['unc/server/share', '\\\\server\\share\\a.test.js', 'project/a.test.js'],
    ]) {
      using _drive = mount(`dosdevices/${device}`, project.root);
      const listing = await project.jtr('list', '--json', target, { cwd: '..' });
      assert.deepEqual(filesOf(listing), [file], listing.stderr);
    }
  });

  test('finds Node, its version, and the cache folder', async () => {
    await using project = await createWindowsProject({ ...MANIFEST, 'a.test.js': testFile() });
    const { stdout } = await project.jtr('explain', 'a.test.js');
    assert.match(stdout, /C:\/node\/node\.exe/);
    assert.match(stdout, /22\.\d+\.\d+/);
    const caches = join(project.home, 'local');
    const line = `set JTR_CACHE_DIR=&& set LOCALAPPDATA=${windowsPath(caches)}&& ${jtrExe} run`;
    await project.wine('cmd', '/c', line).done;
    assert.match(readdirSync(join(caches, 'jtr')).join(), /reporters-/);
  });
});

describe('running on Windows', () => {
  const FRAMEWORKS = {
    node: ['node --test', "import { test } from 'node:test';"],
    mocha: ['mocha', 'const test = it;'],
    jest: ['jest', ''],
    vitest: ['vitest', "import { test } from 'vitest';"],
    playwright: ['playwright test', "import { test } from '@playwright/test';"],
    rstest: ['rstest', "import { test } from '@rstest/core';"],
  };
  for (const [name, [script, header]] of Object.entries(FRAMEWORKS)) {
    test(`${name} gives verdicts, places and output, and runs one line`, async () => {
      const file = 'test/é a.test.js';
      const text = [
        header,
        "test('passes', () => { console.log('日本語'); });",
        "test('fails', () => { throw new Error('no'); });",
      ];
      const manifest = {
        type: header.includes('import') ? 'module' : 'commonjs',
        scripts: { test: script },
      };
      await using project = await createWindowsProject(
        {
          'package.json': manifest,
          [file]: text.join('\r\n'),
          'test/b.test.js': `${header}\ntest('b', () => {});`,
        },
        { toolkit: 'current', folder: 'my project' },
      );
      if (name === 'playwright')
        copyLinks(project, '@playwright/test', 'playwright', 'playwright-core');
      const run = await project.jtr('run', '--json');
      assert.deepEqual(
        statusesOf(run),
        { passes: 'passed', fails: 'failed', b: 'passed' },
        run.stdout,
      );
      const [failure] = resultOf(run, 'fails').failures;
      assert.deepEqual([failure.file, failure.line, run.code], [file, 3, 1]);
      assert.match(outputsOf(run, 'passes'), /日本語/);
      const one = await project.jtr('run', '--json', 'test\\é a.test.js:2');
      assert.deepEqual([statusesOf(one), one.code], [{ passes: 'passed' }, 0]);
    });
  }

  test('a .cmd shim gets its arguments as text, or not at all', async () => {
    await using project = await createWindowsProject({
      ...MANIFEST,
      'jtr.json': { framework: 'node', command: 'wrap' },
      'node_modules/.bin/wrap': '#!/bin/sh\n',
      'node_modules/.bin/wrap.cmd': '@ECHO off\r\nnode "%~dp0\\wrap.js" %*\r\n',
      'node_modules/.bin/wrap.js':
        "require('node:fs').writeFileSync('arguments', JSON.stringify(process.argv));",
      'a.test.js': testFile("test('a');"),
    });
    const run = await project.jtr('run', '--', ...HOSTILE_TITLES);
    assert.ok(existsSync(project.path('arguments')), run.stdout + run.stderr);
    const received = JSON.parse(project.read('arguments'));
    assert.deepEqual(
      received.filter((word) => HOSTILE_TITLES.includes(word)),
      HOSTILE_TITLES,
      `${received}`,
    );
    assert.ok(!existsSync(project.path('injected')));
    for (const [word, why] of [
      ['a\nb', /invalid argument/],
      ['x'.repeat(8200), /too long/],
    ]) {
      const refused = await project.jtr('run', '--json', '--', word);
      assert.match(resultOf(refused, 'a').failures[0].message, why);
    }
  });

  test('files past the limit of a command line run in several processes', async () => {
    const names = Array.from({ length: 200 }, (_, n) => `${'long-name-'.repeat(17)}${n}.test.js`);
    const files = Object.fromEntries(
      names.map((name, n) => [name, testFile(`test('${n}', () => {});`)]),
    );
    const scripts = { test: 'node --test --experimental-test-isolation=none' };
    await using project = await createWindowsProject({ 'package.json': { scripts }, ...files });
    assert.ok(names.join(' ').length > 32_767);
    const run = await project.jtr('run', '--json');
    assert.equal(eventsOf(run, 'end')[0].passed, names.length, run.stdout.slice(-2000));
    const lines = (await project.jtr('run', '--dry-run')).stdout.trim().split('\n');
    assert.deepEqual(
      lines.filter((line) => line.length > 8191),
      [],
    );
    assert.equal(lines.join().match(/\.test\.js/g).length, names.length);
  });

  test('--dry-run quotes titles for cmd', async () => {
    const titles = [...HOSTILE_TITLES, ...PERCENT_TITLES];
    await using project = await createWindowsProject(
      { ...MANIFEST, 'a.test.js': testFile(...titles.map(logsItself)) },
      { folder: 'my (project)' },
    );
    for (const [index, title] of titles.entries()) {
      const { stdout } = await project.jtr('run', '--dry-run', `a.test.js:${index + 2}`);
      project.write({ log: '', line: stdout.trim() });
      const shell =
        "require('child_process').execSync(require('fs').readFileSync('line', 'utf8'), { stdio: 'pipe' })";
      const { stderr } = await project.wine(nodeExe, '-e', shell).done;
      assert.equal(project.read('log'), `${title}\n`, stdout + stderr);
    }
    assert.ok(!existsSync(project.path('injected')));
  });

  test('--dry-run follows the shell', async () => {
    await using project = await createWindowsProject({
      ...MANIFEST,
      'a.test.js': testFile("test('a');"),
    });
    const lineWith = async (env) => (await project.jtr('run', '--dry-run', { env })).stdout;
    assert.match(await lineWith({}), /^cmd \/d/);
    assert.match(await lineWith({ MSYSTEM: 'MINGW64' }), /^\(cd /);
    assert.match(await lineWith({ JTR_SHELL: 'powershell' }), /^& \{/);
  });
});

describe('the Job Object', () => {
  const detaching = (mark, rest) => ({
    ...MANIFEST,
    'a.test.js': testFile(
      "test('detaches', async () => {",
      `  const child = require('node:child_process').spawn(process.execPath, ['-e', 'console.log(); setInterval(() => {}, 1000)', '${mark}'], { detached: true });`,
      "  await require('node:events').once(child.stdout, 'data');",
      '  for (const part of [child, ...child.stdio]) part.unref();',
      '});',
      rest,
    ),
    'b.test.js': testFile("test('b', () => {});"),
  });

  test('a detached child ends with the run', async () => {
    const mark = `finished-${process.pid}`;
    await using project = await createWindowsProject(detaching(mark, ''));
    assert.deepEqual(statusesOf(await project.jtr('run', '--json', 'a.test.js')), {
      detaches: 'passed',
    });
    await untilNoProcessHas(mark);
  });

  for (const signal of ['SIGINT', 'SIGKILL']) {
    test(`after ${signal} no process stays, and the next start leaves no folder`, async () => {
      const mark = `${signal}-${process.pid}`;
      await using project = await createWindowsProject(
        detaching(mark, "test('waits', () => new Promise(() => setInterval(() => {}, 1000)));"),
      );
      const run = project.start('run', '--json', 'a.test.js');
      await run.waitFor(/"event":"result".*detaches/);
      const temporary = temporaryFolderOf(project);
      assert.equal(processesWith(mark).length, 1);
      await project.jtr('list');
      assert.ok(existsSync(temporary), 'the folder of a live jtr stays');

      run.child.kill(signal); // wine turns SIGINT into Ctrl-C
      assert.equal((await run.done).code, signal === 'SIGINT' ? 130 : null);
      await untilNoProcessHas(mark);
      await project.jtr('list');
      assert.ok(!existsSync(temporary));
    });
  }
});

test('the server on Windows keeps the spelling of URIs, watches the disk and runs', async () => {
  await using project = await createWindowsProject({
    ...MANIFEST,
    'src/a.test.js': testFile("test('a', () => {});"),
  });
  // As VS Code spells it.
  const root = `file:///z%3A${project.root}`;
  const uri = `${root}/src/a.test.js`;
  const params = { processId: null, workspaceFolders: [{ name: 'project', uri: root }] };
  await using server = await startServer(project, { params });
  await server.request('jtr/tree', {});
  const titles = (file) => titlesOf(server.tree.get(file)?.tests ?? []).join();
  await server.until(() => titles(uri) === 'a');
  project.write({ 'src/b.test.js': testFile("test('b', () => { throw new Error('no'); });") });
  await server.until(() => titles(`${root}/src/b.test.js`) === 'b');
  const { verdicts } = await server.run({});
  assert.deepEqual(verdicts, ['failed b', 'passed a']);
  await server.until(() => server.diagnostics.get(`${root}/src/b.test.js`)?.length);
  const text = testFile("test('unsaved');");
  await server.notify('textDocument/didOpen', {
    textDocument: { uri, languageId: 'javascript', version: 1, text },
  });
  await server.until(() => titles(uri) === 'unsaved');
});
