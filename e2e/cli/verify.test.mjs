import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';

const script = (line) => JSON.stringify({ scripts: { test: line } });
const TRACE = "import('node:fs').then((fs) => fs.writeFileSync(process.env.TRACE, ''))";
const declaring = (head = '') => `${head}\ntest('runs', () => ${TRACE});\n`;
const importing = (module) => declaring(`import { test } from '${module}';`);
const COMPUTED = "require('node:child_process').execSync('echo checks').toString().trim()";

describe('jtr list --verify', sideBySide, () => {
  test('asks all frameworks as their scripts start them, and runs no test', async () => {
    const packages = {
      ava: ['ava picked', declaring("import test from 'ava';")],
      bun: ['bun test picked', importing('bun:test')],
      deno: ['deno test -A picked', declaring('const { test } = Deno;')],
      jasmine: ['jasmine picked/*.js', declaring('const test = it;')],
      jest: ['jest picked/*.js', declaring()],
      mocha: ['mocha --ui tdd picked', declaring()],
      node: ['node --test --test-isolation=none picked/*.js', importing('node:test')],
      playwright: ['playwright test picked', importing('@playwright/test')],
      rstest: ['rstest picked', importing('@rstest/core')],
      vitest: ['vitest run picked', importing('vitest')],
    };
    await using project = await createProject(
      {},
      { toolkit: 'current', runtimes: ['bun', 'deno'] },
    );
    for (const [name, [line, text]] of Object.entries(packages)) {
      project.write({
        [`${name}/package.json`]: script(line),
        [`${name}/picked/a.test.js`]: text,
        [`${name}/picked/b.test.js`]: text,
        [`${name}/other/c.test.js`]: text,
      });
    }
    for (const folder of ['ava', 'jasmine']) await project.install('jasmine-ava', folder);
    const env = { TRACE: project.path('trace') };
    const { code, lines } = await project.jtr('list', '--verify', '--json', { env });
    assert.deepEqual(
      lines.map((line) => [line.framework, line.cwd, line.error ?? line.files, line.differences]),
      Object.keys(packages).map((name) => [name, name, 2, []]),
    );
    assert.equal(code, 0);
    assert.equal(existsSync(env.TRACE), false);
  });

  test('shows both sides of an unknown value, and a config that got no files', async () => {
    const config = `console.log('[noise]');\nmodule.exports = { testRegex: ${COMPUTED} };`;
    await using project = await createProject(
      {
        'jtr.json': '{ "exclude": "**/unwanted.js" }',
        'empty/jest.config.js': config,
        'empty/checks/a.js': declaring(),
        'mixed/jest.config.js': config,
        'mixed/b.test.js': declaring(),
        'mixed/checks/c.js': declaring(),
        'mixed/checks/unwanted.js': declaring(),
      },
      { toolkit: 'current' },
    );
    const { code, lines } = await project.jtr('list', '--verify', '--json');
    assert.equal(code, 1);
    assert.deepEqual(
      lines.map((line) => line.differences.map(({ only, file }) => `${only} ${file}`)),
      [['framework empty/checks/a.js'], ['jtr mixed/b.test.js', 'framework mixed/checks/c.js']],
    );
    const [{ file, line }] = lines[0].problems;
    assert.deepEqual([file, line], ['empty/jest.config.js', 2]);

    const text = await project.jtr('list', '--verify', 'empty');
    assert.equal(text.code, 1);
    assert.match(text.stdout, /only Jest: empty\/checks\/a\.js\n +jtr thinks: .*does not match/);
    assert.doesNotMatch(text.stdout, /mixed/);
  });

  test('is quiet about files that a nearer config leaves out', async () => {
    await using project = await createProject(
      {
        'jest.config.json': '{}',
        'a.test.js': declaring(),
        'inner/jest.config.json': '{ "roots": ["src"] }',
        'inner/src/b.test.js': declaring(),
        'inner/dist/b.test.js': declaring(),
      },
      { toolkit: 'current' },
    );
    assert.equal((await project.jtr('list', '--verify')).code, 0);
  });

  test('starts no framework that has nothing in the target @full', async () => {
    await using project = await createProject(
      {
        'package.json': { scripts: { test: 'jest src', slow: 'jest -c slow/jest.config.js' } },
        'src/a.test.js': declaring(),
        'slow/b.test.js': declaring(),
        'slow/jest.config.js': "throw new Error('no database');",
      },
      { toolkit: 'current' },
    );
    const { code, lines } = await project.jtr('list', '--verify', '--json', 'src');
    assert.deepEqual([code, lines.map(({ files }) => files)], [0, [1]]);
    assert.match((await project.jtr('list', '--verify', 'slow')).stdout, /no database/);
  });

  test('says why a framework cannot be asked', async () => {
    await using project = await createProject({
      'absent/package.json': script('vitest'),
      'broken/jest.config.js': "throw new Error('no database');",
    });
    await project.install('current', 'broken');
    const { code, stdout } = await project.jtr('list', '--verify');
    assert.equal(code, 2);
    assert.match(stdout, /^Vitest .* cannot be asked: Vitest is not installed/);
    assert.match(stdout, /^Jest .* cannot be asked: it exited with code 1\n.*no database/ms);
  });
});
