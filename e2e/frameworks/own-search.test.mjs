// Vitest, Rstest and Playwright find their own files, and keep what their script asks for.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describe, test } from 'node:test';
import { eventsOf, leafTestsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

// No static reading can tell which folder this is.
const FOLDER = "process.getBuiltinModule('crypto').hash('md5', '').slice(0, 4)";
const HIDDEN = 'd41d/hidden.js';

const FRAMEWORKS = {
  vitest: {
    command: 'vitest run',
    module: 'vitest',
    config: (options) => `export default { test: { ${options} } };`,
    includes: `include: ['*.test.js', ${FOLDER} + '/*.js']`,
    filter: '-t quick',
    allowsNone: '--passWithNoTests',
    beforeAll: 'api.beforeAll',
  },
  rstest: {
    command: 'rstest run',
    module: '@rstest/core',
    config: (options) => `export default { ${options} };`,
    includes: `include: ['*.test.js', ${FOLDER} + '/*.js']`,
    filter: '-t quick',
    allowsNone: '--passWithNoTests',
    beforeAll: 'api.beforeAll',
  },
  playwright: {
    command: 'playwright test',
    module: '@playwright/test',
    config: (options) => `export default { ${options} };`,
    includes: `testMatch: ['*.test.js', ${FOLDER} + '/*.js']`,
    filter: '--grep-invert slow',
    allowsNone: '--pass-with-no-tests',
    beforeAll: 'test.beforeAll',
  },
};

const errorsOf = (run) => eventsOf(run, 'error').map((event) => JSON.stringify(event));

function projectFor(name, { flags = '', options = '', files, toolkit = 'current' }) {
  const { command, config, module } = FRAMEWORKS[name];
  const header = `import * as api from '${module}'; const { expect, test } = api;\n`;
  const sources = Object.entries(files).map(([path, text]) => [
    path,
    /test\(/.test(text) ? header + text : text,
  ]);
  return createProject(
    {
      'package.json': { type: 'module', scripts: { test: `${command} ${flags}` } },
      [`${name}.config.js`]: config(options),
      ...Object.fromEntries(sources),
    },
    { toolkit },
  );
}

const SEEN_AND_HIDDEN = {
  'a.test.js': "test('seen', () => {});",
  [HIDDEN]: "test('hidden', () => expect(1).toBe(2));",
};

for (const [name, framework] of Object.entries(FRAMEWORKS)) {
  const tier = name === 'vitest' ? '' : ' @full';
  describe(name, sideBySide, () => {
    test('runs a file that was not predicted, unless it is excluded', async () => {
      const options = framework.includes;
      await using project = await projectFor(name, { options, files: SEEN_AND_HIDDEN });
      assert.doesNotMatch((await project.jtr('list')).stdout, /hidden\.js/);
      const without = await project.jtr('run', '--json', '--exclude', 'd41d/**');
      assert.deepEqual([without.code, statusesOf(without)], [0, { seen: 'passed' }]);
      const run = await project.jtr('run', '--json');
      assert.deepEqual([run.code, statusesOf(run)], [1, { seen: 'passed', hidden: 'failed' }]);
    });

    test('searches only the picked folder @full', async () => {
      const options = framework.includes;
      await using project = await projectFor(name, { options, files: SEEN_AND_HIDDEN });
      const run = await project.jtr('run', '--json', 'd41d');
      assert.deepEqual([run.code, statusesOf(run)], [1, { hidden: 'failed' }]);
    });

    test(`keeps the script's filter, unless a test is picked by its line${tier}`, async () => {
      const files = {
        'a.test.js': "test('quick', () => {});\ntest('slow', () => expect(1).toBe(2));",
      };
      await using project = await projectFor(name, { flags: framework.filter, files });
      const run = await project.jtr('run', '--json');
      assert.deepEqual([run.code, statusesOf(run)], [0, { quick: 'passed', slow: 'skipped' }]);
      const picked = await project.jtr('run', '--json', 'a.test.js:3');
      assert.deepEqual([picked.code, statusesOf(picked)], [1, { slow: 'failed' }]);
    });

    test('gives its own verdict when it finds no file @full', async () => {
      await using strict = await projectFor(name, { files: {} });
      const run = await strict.jtr('run', '--json');
      assert.notEqual(run.code, 0);
      assert.match(errorsOf(run).join(), /no test/i);
      await using lenient = await projectFor(name, { flags: framework.allowsNone, files: {} });
      assert.equal((await lenient.jtr('run')).code, 0);
    });

    test(`collects tests without running a body, a hook or a global set-up${tier}`, async () => {
      const mark = "process.getBuiltinModule('fs').writeFileSync('ran', '')";
      const files = {
        'setup.js': `export default () => { ${mark}; };`,
        [HIDDEN]: `${framework.beforeAll}(() => { ${mark}; });
          for (const title of atob('YSBi').split(' ')) test(title, () => { ${mark}; });`,
      };
      const options = `${framework.includes}, globalSetup: './setup.js'`;
      await using project = await projectFor(name, { options, files });
      const listing = await project.jtr('list', '--collect', '--json');
      assert.equal(listing.code, 0, listing.stderr);
      const titles = leafTestsOf(listing).map(({ titles }) => titles.join());
      assert.deepEqual(
        ['a', 'b'].filter((title) => titles.includes(title)),
        ['a', 'b'],
      );
      assert.ok(!existsSync(project.path('ran')));
    });

    if (name === 'playwright') return;
    test(`applies thresholds to a whole run only${tier}`, async () => {
      const files = {
        'sum.js': 'export const used = () => 1;\nexport function unused() {\n  return 2;\n}',
        'a.test.js': "import { used } from './sum.js';\ntest('one', () => used());",
      };
      const options = 'coverage: { thresholds: { functions: 100 } }';
      await using project = await projectFor(name, { options, files });
      const whole = await project.jtr('run', '--json', '--coverage');
      assert.notEqual(whole.code, 0);
      assert.match(errorsOf(whole).join(), /functions.*threshold/);
      assert.equal((await project.jtr('run', '--coverage', '-t', 'one')).code, 0);
    });

    test('shows the coverage that its config turns on @full', async () => {
      const files = {
        'sum.js': 'export const used = () => 1;\nexport function unused() {\n  return 2;\n}',
        'a.test.js': "import { used } from './sum.js';\ntest('one', () => used());",
      };
      const options = 'coverage: { enabled: true, thresholds: { functions: 100 } }';
      await using project = await projectFor(name, { options, files });
      const whole = await project.jtr('run');
      assert.notEqual(whole.code, 0);
      assert.match(whole.stdout, /sum\.js +\|/);
      assert.equal((await project.jtr('run', 'a.test.js')).code, 0);
    });
  });
}

describe('the script of', sideBySide, () => {
  for (const toolkit of ['oldest', 'older', 'previous', 'middle']) {
    test(`the ${toolkit} Vitest is started for what was not predicted @full`, async () => {
      const { includes: options } = FRAMEWORKS.vitest;
      const files = SEEN_AND_HIDDEN;
      await using project = await projectFor('vitest', {
        flags: 'hidden',
        options,
        files,
        toolkit,
      });
      assert.deepEqual(statusesOf(await project.jtr('run', '--json')), { hidden: 'failed' });
    });
  }

  test('Vitest keeps a reporter that writes a file, and --update=none', async () => {
    const flags = '--reporter=verbose --reporter junit --outputFile=out.xml --update=none';
    const files = { 'a.test.js': "test('new', () => expect(1).toMatchSnapshot());" };
    await using project = await projectFor('vitest', { flags, files });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), { new: 'failed' });
    assert.match(project.read('out.xml'), /name="new"/);
    assert.doesNotMatch(run.stdout, /Test Files/);
    assert.equal((await project.jtr('run', '-u')).code, 0);
  });

  test('Playwright keeps its repeats @full', async () => {
    const files = {
      'a.test.js': "test('twice', ({}, { repeatEachIndex }) => expect(repeatEachIndex).toBe(0));",
    };
    await using project = await projectFor('playwright', { flags: '--repeat-each 2', files });
    const results = eventsOf(await project.jtr('run', '--json'), 'result');
    assert.deepEqual(results.map(({ status }) => status).sort(), ['failed', 'passed']);
  });

  test('Playwright runs a dependency whose tests alone fit the name @full', async () => {
    const options = `projects: [
      { name: 'setup', testMatch: 'login.js' },
      { name: 'main', testMatch: 'a.test.js', dependencies: ['setup'] },
    ]`;
    const files = {
      'login.js': "test('logs in', () => {});",
      'a.test.js': "test('buys', () => {});",
    };
    await using project = await projectFor('playwright', { options, files });
    const run = await project.jtr('run', '--json', '-t', 'logs in');
    assert.deepEqual(statusesOf(run), { 'logs in': 'passed' });
  });
});

test("a folder of other tests does not start Playwright's global set-up", async () => {
  await using project = await projectFor('playwright', {
    options: "testMatch: 'flows/*.js', globalSetup: './setup.js'",
    files: {
      'setup.js': "export default () => process.getBuiltinModule('fs').writeFileSync('ran', '');",
      'flows/a.js': "test('flow', () => {});",
      'src/a.test.js': "import it from 'node:test';\nit('unit', () => {});",
    },
  });
  const run = await project.jtr('run', '--json', 'src');
  assert.deepEqual([run.code, statusesOf(run)], [0, { unit: 'passed' }]);
  assert.ok(!existsSync(project.path('ran')));
});
