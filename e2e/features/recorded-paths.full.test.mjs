// What a recording knows of a path besides its text: its mode, the links on its way, and who wrote it.
import assert from 'node:assert/strict';
import { globSync, readFileSync, statSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { eventsOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';

const COMMIT =
  'git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm start';

const reads = (path) => `assert.equal(fs.readFileSync('${path}', 'utf8'), '1')`;

/** Each has a test's body, and a command that makes it fail. */
const CASES = {
  access: ["fs.accessSync('bin/a', fs.constants.X_OK)", 'chmod -x bin/a'],
  mode: ["assert.ok(fs.statSync('bin/b').mode & 0o100)", 'chmod -x bin/b'],
  linked: [reads('link/data.txt'), 'printf 2 > real/data.txt'],
  member: [reads('node_modules/member/data.txt'), 'printf 2 > member/data.txt'],
  relinked: ["assert.equal(require('./current/value'), 1)", 'ln -sfn v2 current'],
  folder: ["assert.equal(fs.readdirSync('cases').length, 1)", 'mkdir cases/b; : > cases/b/x'],
  kind: [
    "assert.ok(fs.readdirSync('kinds', { withFileTypes: true })[0].isFile())",
    'rm kinds/a; mkdir kinds/a; : > kinds/a/b',
  ],
};

const testsOf = (cases) =>
  Object.fromEntries(
    Object.entries(cases).map(([name, [body]]) => [
      `${name}.test.js`,
      testFile(`test('${name}', async () => { ${body}; });`),
    ]),
  );

async function shell(project, command) {
  const { code, stderr } = await project.shell(command);
  assert.equal(code, 0, stderr);
}

async function picks(project, ...args) {
  const run = await project.jtr('run', '--dry-run', '--json', ...args);
  assert.equal(run.code, 0, run.stderr);
  return eventsOf(run, 'picked').map(({ file }) => file);
}

describe('a recording', sideBySide, () => {
  test('sees modes, links and new folders, whether it is older or newer than the change', async () => {
    const data = ['bin/a', 'bin/b', 'real/data.txt', 'member/data.txt', 'cases/a/x', 'kinds/a'];
    await using project = await createNodeProject({
      ...testsOf({ ...CASES, bystander: [''] }),
      ...Object.fromEntries(data.map((path) => [path, '1'])),
      '.gitignore': 'node_modules\n',
      'v1/value.js': 'module.exports = 1;',
      'v2/value.js': 'module.exports = 2;',
    });
    await shell(project, 'chmod +x bin/* && ln -s real link && ln -s v1 current');
    await shell(project, `mkdir node_modules && ln -s ../member node_modules && ${COMMIT}`);
    assert.equal((await project.jtr('run')).code, 0);
    assert.deepEqual(await picks(project, '--cached'), []);
    for (const [, command] of Object.values(CASES)) await shell(project, command);
    const broken = Object.keys(testsOf(CASES)).sort();
    assert.deepEqual(await picks(project, '--cached'), broken);
    assert.deepEqual(await picks(project, '--changed'), broken);
    assert.equal((await project.jtr('run', '--json')).lines.at(-1).failed, broken.length);
    assert.deepEqual(await picks(project, '--changed'), broken);
  });

  test('keeps a file that a test compares with what it generates anew', async () => {
    const regenerates = (path, how) => [
      `const old = fs.readFileSync('${path}', 'utf8'); ${how}; assert.equal(fs.readFileSync('${path}', 'utf8'), old)`,
    ];
    const child = (path) =>
      `require('node:child_process').execFileSync(process.execPath, ['generate.js', '${path}'])`;
    await using project = await createNodeProject({
      ...testsOf({
        child: regenerates('table.txt', child('table.txt')),
        folder: regenerates(
          'out/a.txt',
          "fs.rmSync('out', { recursive: true, force: true }); fs.mkdirSync('out'); fs.writeFileSync('out/a.txt', '1')",
        ),
        output: [`${child('output.txt')}; ${reads('output.txt')}`],
      }),
      'generate.js': "require('node:fs').writeFileSync(process.argv[2], '1');",
      'table.txt': '1',
      'out/a.txt': '1',
    });
    assert.equal((await project.jtr('run')).code, 0);
    project.write({ 'table.txt': '2', 'out/a.txt': '2', 'output.txt': '2' });
    const { failed, cached } = (await project.jtr('run', '--cached', '--json')).lines.at(-1);
    assert.deepEqual({ failed, cached }, { failed: 2, cached: 1 });
  });

  test('counts what a test leaves in the project, and not whether its folder was there', async () => {
    const makes = (folder) => `fs.mkdirSync('${folder}', { recursive: true })`;
    await using project = await createNodeProject(
      testsOf({
        appends: [
          "fs.appendFileSync('log', 'x'); assert.equal(fs.readFileSync('log', 'utf8'), 'x')",
        ],
        cleans: [
          `${makes('work')}; fs.writeFileSync('work/a', ''); assert.equal(fs.readdirSync('work').length, 1); fs.rmSync('work', { recursive: true })`,
        ],
        keeps: [
          `${makes('kept')}; if (!fs.existsSync('kept/a')) fs.writeFileSync('kept/a', '1'); ${reads('kept/a')}`,
        ],
        writes: [`${makes('out')}; fs.writeFileSync('out/a', '1'); ${reads('out/a')}`],
      }),
    );
    await shell(project, 'mkdir out');
    assert.equal((await project.jtr('run')).code, 0);
    await shell(project, 'rm -r out; printf 2 > kept/a');
    const { failed, cached } = (await project.jtr('run', '--cached', '--json')).lines.at(-1);
    assert.deepEqual({ failed, cached }, { failed: 2, cached: 2 });
  });

  const TEARDOWN =
    "() => { const fs = require('node:fs'); fs.writeFileSync('state.txt', '1'); if (fs.readFileSync('limit.txt', 'utf8') !== '1') throw new Error('over'); }";
  for (const [script, config] of Object.entries({
    'jest -i --globalTeardown=./down.cjs': `module.exports = ${TEARDOWN};`,
    'mocha -r ./down.cjs *.test.js': `exports.mochaGlobalTeardown = ${TEARDOWN};`,
    'vitest run --globals': `module.exports = () => ${TEARDOWN};`,
  })) {
    test(`holds what the global teardown reads and overwrites, in ${script}`, async () => {
      const head = "const fs = require('node:fs'), assert = require('node:assert');";
      await using project = await createNodeProject({
        'package.json': { scripts: { test: script } },
        ...(script.startsWith('vitest') && {
          'vitest.config.mjs': "export default { test: { globalSetup: './down.cjs' } };",
        }),
        'down.cjs': config,
        'plain.test.js': "it('passes', () => {});",
        'state.test.js': `${head} it('reads', () => { ${reads('state.txt')}; });`,
        'state.txt': '1',
        'limit.txt': '1',
      });
      await project.install('current');
      const run = await project.jtr('run');
      assert.equal(run.code, 0, run.stdout + run.stderr);
      project.write({ 'state.txt': '2' });
      assert.deepEqual(await picks(project, '--cached'), ['state.test.js']);
      project.write({ 'state.txt': '1', 'limit.txt': '2' });
      assert.deepEqual(await picks(project, '--cached'), ['plain.test.js', 'state.test.js']);
    });
  }

  test('holds no key that a test tried as a path', async () => {
    await using project = await createNodeProject({
      ...testsOf({
        key: ['assert.ok(!fs.existsSync(process.env.SIGNING_KEY))'],
        folder: ["assert.ok(!fs.existsSync(process.env.DATA_FOLDER + '/none'))"],
      }),
      'a-folder-with-a-long-name/a': '',
    });
    project.env.SIGNING_KEY = 'c2VjcmV0//a-long-secret-key';
    project.env.DATA_FOLDER = 'a-folder-with-a-long-name';
    assert.equal((await project.jtr('run')).code, 0);
    assert.deepEqual(await picks(project, '--cached'), ['key.test.js']);
    const stored = globSync(`${project.env.JTR_CACHE_DIR}/**`).filter((one) =>
      statSync(one).isFile(),
    );
    assert.ok(stored.length > 0);
    for (const path of stored) assert.ok(!readFileSync(path).includes('long-secret-key'), path);
  });

  test("lets a test clone the variables, and ignores the shell's own in a copy", async () => {
    await using project = await createNodeProject({
      ...testsOf({
        clones: [
          "const { env } = process; const [one, map, deep] = structuredClone([env, new Map([[1, env]]), { a: { b: { c: { env } } } }]); for (const copy of [one, map.get(1), deep.a.b.c.env]) assert.equal(copy.WORD, 'a')",
        ],
        sends: [
          "const child = require('node:child_process').fork('echo.js', { serialization: 'advanced' }); try { child.send({ env: process.env }); assert.equal((await require('node:events').once(child, 'message'))[0], 'a'); } finally { child.disconnect(); }",
        ],
        thread: [
          "const threads = require('node:worker_threads'); threads.setEnvironmentData('env', process.env); assert.equal(new threads.Worker('', { eval: true }).constructor, threads.Worker)",
        ],
        copies: ["assert.equal({ ...process.env }.WORD, 'a')"],
      }),
      'echo.js': "process.on('message', ({ env }) => process.send(env.WORD));",
    });
    Object.assign(project.env, { WORD: 'a', OLDPWD: '/' });
    const run = await project.jtr('run');
    assert.equal(run.code, 0, run.stdout);
    assert.deepEqual(await picks(project, '--cached', { env: { OLDPWD: project.home } }), []);
    assert.equal((await picks(project, '--cached', { env: { WORD: 'b' } })).length, 4);
  });
});
