import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';
import { runtimePath } from '../lib/tools.mjs';

const VALUE = 'hush-hush';
const SEEN = `require('node:fs').writeFileSync('seen', [process.title, process.env.OTHER].join('|'))`;
const FILES = {
  '.env': `TOKEN=${VALUE}\n`,
  'a.test.js': `require('node:test').test('a', () => ${SEEN});`,
};
const SOURCE = 'set -a; . ./.env;';

const projectOf = (script, files, options) =>
  createProject({ 'package.json': { scripts: { test: script } }, ...FILES, ...files }, options);

async function assertNothingShows(project, ...files) {
  const commands = [['list'], ['run', '--dry-run'], ...files.map((file) => ['explain', file])];
  for (const words of [
    ...commands,
    ...commands.map((c) => [...c, '--json']),
    ['debug', '--json'],
  ]) {
    const { stdout, stderr } = await project.jtr(...words);
    assert.notEqual(stdout + stderr, '');
    assert.ok(!(stdout + stderr).includes(VALUE), `${words}: ${stdout}${stderr}`);
  }
  const cache = project.env.JTR_CACHE_DIR;
  for (const entry of readdirSync(cache, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    // That store lists the project's files, and some of those are named after the value.
    if (entry.parentPath === join(cache, 'folders')) continue;
    if (entry.isFile()) assert.ok(!readFileSync(path).includes(VALUE), path);
  }
}

const launch = (project, { runtimeExecutable, runtimeArgs, args, env }, added) =>
  project.spawn(runtimeExecutable, [...runtimeArgs, ...args], { env: { ...env, ...added } }).done;

async function assertSees(project, running, expected) {
  const { code, stdout, stderr } = await running;
  assert.equal(code, 0, stdout + stderr);
  assert.equal(project.read('seen'), expected);
  rmSync(project.path('seen'));
}

describe('values from env files', sideBySide, () => {
  const SCRIPTS = {
    'an argument': [`${SOURCE} node --title=$TOKEN --test`, `${VALUE}|`],
    'a word of its own': [`${SOURCE} node --title "\${TOKEN:-x} y" --test`, `${VALUE} y|`],
    'a second shell': [`${SOURCE} sh -c "node --title=a$TOKEN --test"`, `a${VALUE}|`],
    'a local variable': [`${SOURCE} A=$TOKEN/1; node --title=$A --test`, `${VALUE}/1|`],
    'other variables': [
      `${SOURCE} dotenv -v OTHER=$TOKEN -- cross-env NODE_OPTIONS="'--title=$TOKEN'" node --test`,
      `${VALUE}|${VALUE}`,
      { OTHER: VALUE, NODE_OPTIONS: `--title=${VALUE}` },
    ],
    "another env file's name": [
      `${SOURCE} . ./.env.$TOKEN; node --title=$OTHER --test`,
      `${VALUE}2|${VALUE}2`,
      { OTHER: `${VALUE}2` },
    ],
  };
  for (const [place, [script, expected, exported]] of Object.entries(SCRIPTS)) {
    test(`in ${place} reach the tests and are not shown`, async () => {
      const files = { [`.env.${VALUE}`]: 'OTHER=${TOKEN}2' };
      await using project = await projectOf(script, files, { toolkit: 'current' });
      await assertSees(project, project.jtr('run'), expected);
      await assertNothingShows(project, 'a.test.js');
      const { stdout } = await project.jtr('run', '--dry-run');
      const env = { TOKEN: VALUE, ...exported };
      await assertSees(project, project.shell(stdout, { env }), expected);
      const { lines } = await project.jtr('debug', '--json');
      await assertSees(project, launch(project, lines[0]), expected);
    });
  }

  const CONFIGS = {
    "a config's name": ['jest --config $TOKEN.json', { [`${VALUE}.json`]: {} }],
    'a missing config': ['jest --config=$TOKEN.js'],
    'a filter': ['jest "a.test|$TOKEN"'],
    'a note': ['jest --seed=$TOKEN$(date)'],
    "a config's patterns": [
      'jest',
      {
        'jest.config.js': `const { TOKEN } = process.env;
          module.exports = { preset: TOKEN, testRegex: ['a.test|' + TOKEN, '(' + TOKEN] };`,
      },
    ],
  };
  for (const [place, [script, files]] of Object.entries(CONFIGS)) {
    test(`in ${place} are not shown`, async () => {
      const all = { 'a.test.js': "test('a', () => {});", 'b.js': '', ...files };
      await using project = await projectOf(`${SOURCE} ${script}`, all, { toolkit: 'current' });
      await assertNothingShows(project, 'a.test.js', 'b.js');
    });
  }

  test('are referred to in the lines and configurations that the server gives', async () => {
    await using project = await projectOf(`${SOURCE} node "--title=<$TOKEN>" --test`);
    await using server = await startServer(project);
    for (const [shell, flag] of Object.entries({ fish: '-c', powershell: '-Command' })) {
      const { commands, secrets } = await server.request('jtr/commandLine', { shell });
      assert.ok(commands[0].argv.includes('--title=<${TOKEN}>'), commands[0].argv.join(' '));
      assert.ok(!JSON.stringify(commands).includes(VALUE));
      const running = project.spawn(await runtimePath(shell), [flag, commands[0].shell], {
        env: secrets,
      });
      await assertSees(project, running.done, `<${VALUE}>|`);
    }
    const { configurations } = await server.request('jtr/debugConfigurations', {});
    assert.ok(!JSON.stringify(configurations).includes(VALUE));
    await assertSees(project, launch(project, configurations[0]), `<${VALUE}>|`);
  });

  test("are read at launch, beside the debugger's own NODE_OPTIONS", async () => {
    await using project = await projectOf('dotenv -- node --test', {
      '.env': 'NODE_OPTIONS=--title=old',
      'boot.js': "process.env.OTHER = 'booted';",
    });
    const [configuration] = (await project.jtr('debug', '--json')).lines;
    project.write({ '.env': 'NODE_OPTIONS=--title=new' });
    const debuggers = { NODE_OPTIONS: '--require ./boot.js' };
    await assertSees(project, launch(project, configuration, debuggers), 'new|booted');
    rmSync(project.path('.env'));
    const { code, stderr } = await launch(project, configuration);
    assert.equal(code, 2);
    assert.match(stderr, /\.env cannot be read/);
  });

  test("that lie in the cache's debug folder are removed", async () => {
    await using project = await projectOf('node --test');
    const folder = join(project.env.JTR_CACHE_DIR, 'debug');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, '0123456789abcdef.env'), `TOKEN='${VALUE}'\n`);
    await project.jtr('list');
    assert.deepEqual(readdirSync(folder), []);
  });
});
