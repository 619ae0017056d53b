// --script, --project, --framework and --tag, parts of paths, and the filters of a watch.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createFrameworkProject, everyFramework } from '../lib/every-framework.mjs';
import { createNodeProject, named, testFile } from '../lib/node-project.mjs';
import { eventsOf, leafTestsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';

/** The titles that `jtr run` runs, which must be those that `jtr list` shows. */
async function chosen(project, ...args) {
  const listed = leafTestsOf(await project.jtr('list', '--json', ...args)).map(
    ({ title }) => title,
  );
  const run = await project.jtr('run', '--json', ...args);
  const ran = [...new Set(eventsOf(run, 'result').map(({ titles }) => titles.at(-1)))].sort();
  assert.deepEqual(listed.sort(), ran, run.stdout + run.stderr);
  assert.deepEqual([eventsOf(run, 'error'), run.code], [[], 0]);
  return ran.join(', ');
}

async function refusal(project, ...args) {
  const { code, stderr } = await project.jtr('run', ...args);
  assert.equal(code, 2, stderr);
  return stderr;
}

const MONOREPO = {
  'package.json': {
    workspaces: ['packages/*'],
    scripts: { all: 'npm run test:unit --workspaces' },
  },
  'packages/api/package.json': {
    name: '@shop/api',
    scripts: {
      test: 'node --test src/*.test.js',
      'test:unit': 'npm test',
      predb: 'echo > reset',
      db: 'node --test db/*.js',
    },
  },
  'packages/api/src/cors.test.js': named('cors'),
  'packages/api/src/server.js':
    "require('node:fs').writeFileSync('started', /a/.test('latest') + '');",
  'packages/api/db/rows.js': named('rows'),
  'packages/web/package.json': {
    scripts: { test: 'mocha', 'test:unit': 'mocha test/cart.js', smoke: 'node smoke.js' },
  },
  'packages/web/smoke.js': '',
  'packages/web/test/cart.js': "it('cart', () => {});",
  'packages/web/test/page.js': "it('page', () => {});",
};
const createMonorepo = () => createProject(MONOREPO, { toolkit: 'current' });

describe('choosing', sideBySide, () => {
  test('--script runs what that script runs in each package, with its steps', async () => {
    await using project = await createMonorepo();
    assert.equal(await chosen(project, '--script', 'test:unit'), 'cart, cors');
    assert.equal(await chosen(project, '--script', 'all'), 'cart, cors');
    assert.equal(existsSync(project.path('packages/api/reset')), false);
    assert.equal(await chosen(project, '--script', 'db'), 'rows');
    assert.equal(existsSync(project.path('packages/api/reset')), true);
    assert.equal(await chosen(project, '--script', 'smoke'), 'smoke');
    assert.match(await refusal(project, '--script', 'none'), /for the script "none"/);
  });

  test('--script follows each script that a root hands over to, and no other word', async () => {
    const scripts = {
      both: 'npm run test:unit -w packages/web && npm run test:db -w api',
      tasks: 'turbo run test:unit test:db smoke',
      db: 'npm run db --workspaces --if-present',
      none: 'npm run test:none -w smoke --if-present',
    };
    const api = MONOREPO['packages/api/package.json'];
    await using project = await createMonorepo();
    project.write({
      'package.json': { workspaces: ['packages/*'], scripts },
      'packages/api/package.json': {
        ...api,
        scripts: { ...api.scripts, predb: 'echo >> reset', 'test:db': 'node --test db/*.js' },
      },
    });
    assert.equal(await chosen(project, '--script', 'both'), 'cart, rows');
    const tasks = leafTestsOf(await project.jtr('list', '--json', '--script', 'tasks'));
    assert.deepEqual(tasks.map(({ title }) => title).sort(), ['cart', 'cors', 'rows']);
    assert.match(
      (await project.jtr('run', '--dry-run', '--script', 'tasks')).stdout,
      /turbo run smoke/,
    );
    assert.equal(await chosen(project, '--script', 'db'), 'rows');
    assert.equal(project.read('packages/api/reset').match(/\n/g).length, 1);
    assert.match(await refusal(project, '--script', 'none'), /no test files/);
  });

  test('--script fails if any of several scripts without a framework fails @full', async () => {
    const scripts = { 'test:a': 'node -e "process.exit(1)"', 'test:b': 'node -e 0' };
    await using project = await createProject({
      'package.json': { workspaces: ['p'], scripts: { all: 'turbo run test:a test:b' } },
      'p/package.json': { scripts },
    });
    assert.equal((await project.jtr('run', '--script', 'all')).code, 1);
  });

  test('--script applies a coverage gate that is a command of its own @full', async () => {
    const scripts = {
      strict: 'c8 mocha && c8 check-coverage --lines 100',
      loose: 'c8 mocha',
      postloose: 'c8 report --check-coverage --lines 10',
    };
    const files = {
      'package.json': { scripts },
      'half.js': 'exports.unused = () => {\n  return 1;\n};\n',
      'test/a.js': "it('loads', () => { require('../half.js'); });",
    };
    await using project = await createProject(files, { toolkit: 'current' });
    const strict = await project.jtr('run', '--script', 'strict');
    assert.match(strict.stdout, /threshold/);
    assert.deepEqual([strict.code, (await project.jtr('run', '--script', 'loose')).code], [1, 0]);
  });

  test("--script applies the script's coverage gate @full", async () => {
    const files = {
      'package.json': {
        scripts: { test: 'jest', gated: 'jest --coverage' },
        jest: { collectCoverageFrom: ['src/*.js'], coverageThreshold: { global: { lines: 100 } } },
      },
      'src/used.js': 'exports.one = 1;',
      'src/unused.js': 'exports.two = 2;',
      'a.test.js': "test('one', () => { require('./src/used.js'); });",
    };
    await using project = await createProject(files, { toolkit: 'current' });
    const gated = await project.jtr('run', '--script', 'gated');
    assert.match(gated.stdout, /threshold[\s\S]*unused\.js/);
    assert.deepEqual([gated.code, (await project.jtr('run', '--script', 'test')).code], [1, 0]);
    const { stdout } = await project.jtr('run', '--coverage', 'a.test.js');
    assert.match(
      stdout,
      /src\/used\.js.*\n1 more file that these tests did not touch\nAll files.* 50%/,
    );
  });

  test('--framework, --project and --exclude narrow, and jtr.json has their defaults', async () => {
    await using project = await createMonorepo();
    assert.equal(await chosen(project, '--framework', 'mocha', '--exclude', '**/page.*'), 'cart');
    assert.equal(await chosen(project, '--project', 'web'), 'cart, page');
    assert.equal(await chosen(project, '--project', '@shop/api', '--script', 'test'), 'cors');
    const both = ['--script', 'test', '--project', '@shop/api', '--project'];
    assert.equal(await chosen(project, ...both, 'web'), 'cart, cors, page');
    assert.match(await refusal(project, ...both, 'wbe'), /no test files for the project wbe\n/);
    assert.match(await refusal(project, '--framework', 'moka'), /no framework "moka"\n.*mocha/);

    project.write({ 'jtr.json': { onlyScript: 'test:unit', onlyFrameworks: 'mocha' } });
    assert.equal(await chosen(project), 'cart');
    assert.equal(await chosen(project, '--framework', 'node'), 'cors');
    assert.equal(await chosen(project, 'packages/web/test/page.js'), 'page');
  });

  test('--project starts no framework whose config names no project', async () => {
    const packages = {
      vitest: "import { test } from 'vitest';",
      rstest: "import { test } from '@rstest/core';",
      'playwright test': "import { test } from '@playwright/test';",
      jest: '',
    };
    const files = { 'package.json': { workspaces: ['*'] } };
    for (const [script, head] of Object.entries(packages)) {
      const [name] = script.split(' ');
      files[`${name}/package.json`] = { scripts: { test: script } };
      files[`${name}/a.test.js`] = `${head} test('${name}', () => {});`;
    }
    await using project = await createProject(files, { toolkit: 'current' });
    assert.equal(await chosen(project, '--project', 'jest'), 'jest');
    assert.match(await refusal(project, '--project', 'jets'), /^error: .* for the project jets\n$/);

    project.write({
      'vitest/vitest.config.js':
        "export default { test: { browser: { enabled: true, instances: [{ browser: 'firefox' }] } } };",
    });
    const inBrowser = await project.jtr('list', '--json', '--project', 'firefox');
    assert.deepEqual(
      leafTestsOf(inBrowser).map(({ title }) => title),
      ['vitest'],
    );
  });

  test('an editor chooses in the same way', async () => {
    await using project = await createMonorepo();
    await using server = await startServer(project);
    const end = await server.request('jtr/run', {
      runId: 'a',
      script: 'test:unit',
      frameworks: ['mocha'],
    });
    assert.equal(end.passed, 1);
  });

  const PROJECTS = {
    Jest: {
      'jest.config.json': {
        projects: ['a', 'b'].map((name) => ({
          displayName: name,
          testMatch: [`**/${name}.test.js`],
        })),
      },
    },
    Vitest: {
      'vitest.config.js':
        "export default { test: { projects: ['a', 'b'].map((name) => ({ test: { name, include: [name + '.test.js'] } })) } };",
    },
    Playwright: {
      'playwright.config.js':
        "export default { projects: ['a', 'b'].map((name) => ({ name, testMatch: name + '.test.js' })) };",
    },
    Rstest: {
      'rstest.config.js':
        "export default { projects: ['a', 'b'].map((name) => ({ name, include: [name + '.test.js'] })) };",
    },
  };
  for (const framework of everyFramework) {
    test(`each option chooses under ${framework.name}`, async () => {
      await using project = await createFrameworkProject(framework, {
        'a.test.js': [
          "test('a @slow', () => { ran('slow'); });",
          "test('a @slower', () => { ran('slower'); });",
        ],
        'b.test.js': ["test('b', () => { ran('b'); });"],
      });
      assert.equal(await chosen(project, '--tag', 'slow'), 'a @slow');
      assert.deepEqual(project.takeRan(), ['slow']);
      assert.equal(await chosen(project, 'B.te'), 'b');
      const [{ framework: name }] = (await project.jtr('list', '--json')).lines;
      const { scripts, ...manifest } = JSON.parse(project.read('package.json'));
      project.write({ 'package.json': { ...manifest, scripts: { unit: scripts.test } } });
      const flags = ['--script', 'unit', '--framework', name, '--exclude', 'a.*'];
      assert.equal(await chosen(project, ...flags), 'b');
      assert.deepEqual(project.takeRan(), ['b', 'b']);
      const config = PROJECTS[framework.name.split(' ')[0]];
      if (!config) return;
      project.write(config);
      assert.equal(await chosen(project, '--project', 'b'), 'b');
      assert.deepEqual(project.takeRan(), ['b']);
    });
  }

  test("--tag knows the frameworks' own tags", async () => {
    const files = {
      'package.json': { scripts: { test: 'vitest', e2e: 'playwright test e2e' } },
      'a.test.js': `import { describe, test } from 'vitest';
        describe('outer', { tags: 'db' }, () => { test('inherits', () => {}); });
        test('own', { tags: ['db', 'slow'] }, () => {}); test('plain', () => {});`,
      'b.test.js':
        "// @module-tag db\nimport { test } from 'vitest'; test('whole file', () => {});",
      'e2e/c.spec.js':
        "import { test } from '@playwright/test'; test('detail', { tag: '@db' }, () => {}); test('other', () => {});",
    };
    await using project = await createProject(files, { toolkit: 'current' });
    const tests = leafTestsOf(await project.jtr('list', '--json', '--tag', '@db'));
    assert.deepEqual(
      tests.map(({ title }) => title),
      ['inherits', 'own', 'whole file', 'detail'],
    );
    assert.deepEqual(tests[1].tags, ['db', 'slow']);
    assert.match(await refusal(project, '--tag', 'none'), /No test has the tag none/);
  });

  test('a target may be a part of a path, but not a source file', async () => {
    await using project = await createMonorepo();
    assert.equal(await chosen(project, 'CORS'), 'cors');
    assert.equal(await chosen(project, 'web/test/', 'cors:2'), 'cart, cors, page');
    assert.match(await refusal(project, 'nothing'), /no test file has this in its path/);
    const source = 'packages/api/src/server.js';
    assert.ok((await refusal(project, source)).includes(`jtr run --related ${source}`));
    assert.equal(existsSync(project.path('packages/api/started')), false);
  });
});

describe('a part of a path', () => {
  test('does not allow the steps of another script', async () => {
    await using project = await createNodeProject({
      'package.json': {
        scripts: {
          test: 'node --test unit/*.js',
          'test:db': 'echo > reset && node --test db/*.js',
        },
      },
      'unit/user.js': named('unit'),
      'db/user.js': named('db'),
    });
    const run = await project.jtr('run', '--json', 'user');
    assert.deepEqual([statusesOf(run), run.code], [{ unit: 'passed' }, 0]);
    assert.match(run.stdout + run.stderr, /Left out 1 test file/);
    assert.notEqual((await project.jtr('run', 'db/us')).code, 0);
    assert.equal(existsSync(project.path('reset')), false);
  });
});

describe('a watch', sideBySide, () => {
  const FILES = {
    'cart.test.js': testFile("test('adds', () => {});", "test('removes', () => {});"),
    'tax.test.js': named('rounds'),
  };
  const runsOf = (text) =>
    text
      .split(/^\{"event":"end".*\n/m)
      .slice(0, -1)
      .map((run) =>
        Object.keys(statusesOf({ lines: run.split('\n').filter(Boolean).map(JSON.parse) }))
          .sort()
          .join(' '),
      );
  const ends = (count) => new RegExp(`(\\{"event":"end"[^\\n]*\\n[\\s\\S]*?){${count}}`);

  test('filters by path and by title', async () => {
    await using project = await createNodeProject(FILES);
    const watch = project.start('watch', '--json', { stdio: 'pipe' });
    for (const [index, keys] of ['pcarx\x7ft\n', 'tadds|rounds\n', 'p\n', 'q'].entries()) {
      await watch.waitFor(ends(index + 1));
      watch.child.stdin.write(keys);
    }
    assert.deepEqual(runsOf((await watch.done).stdout), [
      'adds removes rounds',
      'adds removes',
      'adds',
      'adds rounds',
    ]);
  });

  for (const [name, args, keys] of [
    ['a target', ['cart'], ''],
    ['the filter', [], 'pcart\n'],
  ]) {
    test(`takes in a new file that has ${name} in its path, and no other`, async () => {
      await using project = await createNodeProject(FILES);
      const watch = project.start('watch', '--json', ...args, { stdio: 'pipe' });
      await watch.waitFor(ends(1));
      watch.child.stdin.write(keys);
      const before = keys ? 2 : 1;
      await watch.waitFor(ends(before));
      project.write({ 'fee.test.js': named('charges'), 'mini-cart.test.js': named('opens') });
      await watch.waitFor(ends(before + 1));
      watch.child.stdin.write('a');
      await watch.waitFor(ends(before + 2));
      watch.child.stdin.write('q');
      assert.deepEqual(runsOf((await watch.done).stdout).slice(before), [
        'opens',
        'adds opens removes',
      ]);
    });
  }

  test('starts with what has changed, and then watches all', async () => {
    await using project = await createNodeProject(FILES);
    await project.jtr('run');
    await project.shell(
      'git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first',
    );
    project.write({ 'tax.test.js': named('rounds up') });
    const watch = project.start('watch', '--changed', '--json', { stdio: 'pipe' });
    await watch.waitFor(ends(1));
    project.write({ 'cart.test.js': named('empties') });
    await watch.waitFor(ends(2));
    watch.child.stdin.write('q');
    assert.deepEqual(runsOf((await watch.done).stdout), ['rounds up', 'empties']);
  });
});
