import assert from 'node:assert/strict';
import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';

/** A test that passes once a file of its name exists. */
const needs = (name) => `test('${name}', () => assert.ok(fs.existsSync('${name}')));`;
const FINE = "test('fine', () => {});";

async function again(project, ...args) {
  const run = await project.jtr('run', '--failed', '--json', ...args);
  return { code: run.code, ...statusesOf(run) };
}

describe('jtr run --failed', sideBySide, () => {
  test('remembers each test until it passes', async () => {
    await using project = await createNodeProject({
      'one/a.test.js': testFile(needs('a'), needs('b'), FINE),
      'two/c.test.js': testFile(needs('c')),
    });
    await project.jtr('run');
    const all = { code: 1, a: 'failed', b: 'failed', c: 'failed' };
    assert.deepEqual(await again(project, { cwd: 'two' }), all);
    assert.deepEqual(await again(project, 'two'), { code: 1, c: 'failed' });
    assert.deepEqual(await again(project, 'one/a.test.js:3'), { code: 1, b: 'failed' });

    project.write({ a: '', b: '', c: '' });
    await project.jtr('run', 'one/a.test.js:2');
    assert.deepEqual(await again(project, '-t', 'b'), { code: 0, b: 'passed' });
    assert.deepEqual(await again(project), { code: 0, c: 'passed' });
    assert.deepEqual(await again(project), { code: 2 });
  });

  test('runs a file again that could not load', async () => {
    const text = testFile("require('./names.js');", 'test(String(globalThis.title), () => {});');
    await using project = await createNodeProject({ 'a.test.js': text });
    assert.equal((await project.jtr('run')).code, 1);
    project.write({ 'names.js': "globalThis.title = 'late';" });
    assert.deepEqual(await again(project), { code: 0, late: 'passed' });
    assert.deepEqual(await again(project), { code: 2 });
  });

  test('forgets tests and files that are gone', async () => {
    const unlisted = "test(fs.readFileSync('title', 'utf8'), () => assert.fail());";
    await using project = await createNodeProject({
      title: 'first',
      'a.test.js': testFile(needs('a'), needs('b'), unlisted),
      'c.test.js': testFile(needs('c')),
    });
    await project.jtr('run');
    rmSync(project.path('c.test.js'));
    project.write({ 'a.test.js': testFile(needs('b'), unlisted) });
    assert.deepEqual(await again(project), { code: 1, b: 'failed', first: 'failed' });
    project.write({ 'a.test.js': testFile(needs('b')), b: '' });
    assert.deepEqual(await again(project), { code: 0, b: 'passed' });
    assert.match((await project.jtr('run', '--failed')).stderr, /Nothing to run again/);
  });

  test('keeps a failure whose title is computed anew, or edited', async () => {
    const unlisted = "test(fs.readFileSync('title', 'utf8'), () => assert.fail());";
    await using project = await createNodeProject({
      title: 'first',
      'a.test.js': testFile(unlisted),
      'b.test.js': testFile(needs('b'), FINE),
    });
    await project.jtr('run');
    project.write({ b: '', title: 'second' });
    assert.deepEqual(await again(project), { code: 1, b: 'passed', second: 'failed' });
    const printed = await project.jtr('run', '--failed', '--dry-run');
    project.write({ title: 'third' });
    assert.equal((await project.shell(printed.stdout)).code, 1);

    project.write({ 'b.test.js': testFile(needs('old'), FINE) });
    await project.jtr('run', 'b.test.js');
    project.write({ 'b.test.js': testFile(needs('new'), FINE) });
    await project.jtr('run', 'b.test.js:3');
    const all = { code: 1, third: 'failed', new: 'failed', fine: 'passed' };
    assert.deepEqual(await again(project), all);
  });

  test('keeps a failure whose next run was interrupted', async () => {
    const text = testFile(
      "test('a', () => fs.existsSync('hang') ? until('never') : assert.fail());",
    );
    await using project = await createNodeProject({ 'a.test.js': text });
    await project.jtr('run');
    project.write({ hang: '' });
    const { child, done, waitFor } = project.start('run', '--json');
    await waitFor('"started"');
    child.kill('SIGINT');
    assert.deepEqual(statusesOf(await done), { a: 'cancelled' });
    rmSync(project.path('hang'));
    assert.deepEqual(await again(project), { code: 1, a: 'failed' });
  });

  test('lives with a cache that is damaged or cannot be written', async () => {
    await using project = await createNodeProject({ 'a.test.js': testFile(needs('a')) });
    const env = { JTR_CACHE_DIR: '', XDG_CACHE_HOME: join(project.home, 'caches') };
    await project.jtr('run', { env });
    const stores = globSync(join(project.home, 'caches/jtr/verdicts/*/????????????????'));
    assert.equal(stores.length, 1);
    const whole = readFileSync(stores[0]);
    const altered = Buffer.from(whole.toString('latin1').replaceAll('::a', '::b'), 'latin1');
    for (const bytes of ['', 'other text', altered, whole.subarray(0, 20)]) {
      writeFileSync(stores[0], bytes);
      assert.deepEqual(await again(project, { env }), { code: 2 });
    }
    await project.jtr('run', { env });
    assert.deepEqual(await again(project, { env }), { code: 1, a: 'failed' });
    const blocked = await project.jtr('run', { env: { JTR_CACHE_DIR: project.path('a.test.js') } });
    assert.deepEqual([blocked.code, blocked.stderr], [1, '']);
  });
});
