// Checks docs/vscode.md against the extension's manifest and its translation of settings.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { stripTypeScriptTypes } from 'node:module';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { repository } from '../lib/tools.mjs';

const read = (path) => readFileSync(join(repository, path), 'utf8');
const manual = read('docs/vscode.md');
const { contributes } = JSON.parse(read('adapters/editors/vscode/package.json'));
const commands = contributes.commands.map(({ command }) => command);
const settings = contributes.configuration.properties;
const source = stripTypeScriptTypes(read('adapters/editors/vscode/src/jest-runner.ts'));
const { translateDebugOptions, translateFolder, translateWindow } = await import(
  `data:text/javascript,${encodeURIComponent(source)}`
);

const FRAMEWORKS = {
  Jest: 'jest',
  Vitest: 'vitest',
  Playwright: 'playwright',
  Rstest: 'rstest',
  'node:test': 'node',
  Bun: 'bun',
  Deno: 'deno',
};

/** The cells of the table with this first heading, without backticks. */
function table(heading) {
  const lines = manual
    .slice(manual.indexOf(`| ${heading} |`))
    .split('\n\n')[0]
    .trim()
    .split('\n');
  return lines.slice(2).map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.replaceAll('`', '').trim()),
  );
}

const sourceOf = (values, found = []) => ({ get: (name) => values[name], find: async () => found });
const defined = (object) => Object.entries(object).filter(([, value]) => value !== undefined);

/** All that the settings lead to, as `counterpart framework value`. */
async function effectsOf(given) {
  const effect = (key, framework, value) => `${key} ${framework ?? 'all'} ${JSON.stringify(value)}`;
  const rules = await translateFolder(given);
  return [
    ...defined(translateWindow(given)).map(([key, value]) =>
      effect(`jtr.${key}`, undefined, value),
    ),
    ...Object.values(FRAMEWORKS).flatMap((framework) =>
      defined(translateDebugOptions(given, framework)).map((value) =>
        effect('jtr.debugOptions', framework, value),
      ),
    ),
    ...rules.flatMap(({ frameworks, files, ...rule }) =>
      defined(rule).map(([key, value]) => effect(key, frameworks, value)),
    ),
  ];
}

describe('the manual of the extension', () => {
  test('has each command and setting of the manifest', () => {
    assert.deepEqual(
      table('Command')
        .flatMap(([names]) => names.split(', '))
        .sort(),
      commands.toSorted(),
    );
    assert.deepEqual(
      Object.fromEntries(table('Setting').map(([name, value]) => [name, JSON.parse(value)])),
      Object.fromEntries(
        Object.entries(settings).map(([name, setting]) => [name, setting.default]),
      ),
    );
  });

  test("maps Jest Runner's 12 commands to commands that exist", () => {
    const rows = table('Jest Runner command');
    assert.equal(new Set(rows.map(([name]) => name)).size, 12);
    assert.deepEqual(
      rows.filter(([, name]) => name !== 'None' && !commands.includes(name)),
      [],
    );
  });

  test("has Jest Runner's 35 settings and 7 older ones, and all that the translation reads", async () => {
    const names = new Set(table('Jest Runner setting').map(([name]) => name));
    assert.equal(names.size, 42);
    await effectsOf({ get: (name) => assert.ok(names.has(`jestrunner.${name}`), name) });
  });

  test('names the counterpart and the framework that each setting is translated to', async () => {
    const needs = {
      useNearestConfig: { configPath: 'a.js' },
      defaultTestPatterns: { disableFrameworkConfig: true },
    };
    for (const [setting, counterpart, notes] of table('Jest Runner setting')) {
      const name = setting.replace('jestrunner.', '');
      const effectsWith = (value) =>
        effectsOf(sourceOf({ ...needs[name], [name]: value }, ['b/a.js']));
      const before = await effectsWith(undefined);
      const after = await Promise.all(
        [true, false, 'text', ['run'], { key: 'text' }].map(effectsWith),
      );
      const changed = after.flat().filter((effect) => !before.includes(effect));
      const framework =
        FRAMEWORKS[notes.split(';')[0]] ?? (name === 'useNearestConfig' ? 'jest' : 'all');
      assert.deepEqual(
        [...new Set(changed.map((effect) => effect.split(' ', 2).join(' ')))],
        counterpart === 'None' ? [] : [`${counterpart} ${framework}`],
        setting,
      );
      assert.ok(!counterpart.startsWith('jtr.') || counterpart in settings, counterpart);
    }
  });
});

describe("the translation of Jest Runner's settings", () => {
  const rulesWith = async (key, ...given) =>
    (await translateFolder(sourceOf(...given)))
      .filter((rule) => rule[key])
      .map((rule) => [rule.files, rule[key]]);

  test('changes nothing where nothing is set', async () => {
    assert.deepEqual(await effectsOf(sourceOf({})), []);
  });

  test('splits options as a shell would', async () => {
    const runOptions = ['--config "my config.js"', "--env='a b'", ''];
    assert.deepEqual(await rulesWith('args', { runOptions }), [
      [undefined, ['--config', 'my config.js', '--env=a b']],
    ]);
  });

  test('lets the first glob of a map win, with paths from the project folder', async () => {
    const values = {
      projectPath: 'app',
      configPath: { '**/*.it.js': 'it.js', '**/*.js': '/all.js' },
    };
    assert.deepEqual(await rulesWith('config', values), [
      ['**/*.js', '/all.js'],
      ['**/*.it.js', 'app/it.js'],
    ]);
  });

  test('looks for the nearest config of a map too', async () => {
    const values = { useNearestConfig: true, configPath: { '**/*.it.js': 'it.js' } };
    assert.deepEqual(await rulesWith('config', values, ['app/it.js', 'it.js']), [
      ['**/*.it.js', 'it.js'],
      ['app/**/*.it.js', 'app/it.js'],
    ]);
  });

  test('lets the nearest config of a name win', async () => {
    const values = { useNearestConfig: true, configPath: './unit.js' };
    assert.deepEqual(await rulesWith('config', values, ['[id]/unit.js', 'unit.js']), [
      [undefined, 'unit.js'],
      ['\\[id\\]/', '[id]/unit.js'],
    ]);
  });
});
