// A workspace of two packages, whose tests log what they were given.
import { delimiter, join } from 'node:path';
import { testFile } from './node-project.mjs';
import { withScripts } from './scripted.mjs';
import { toolkitModules } from './tools.mjs';

export const NODE_TEST = { test: 'node --test' };

// The test writes its name and what it was given, and fails if V is "bad".
export const logging = (name) =>
  testFile(`test('${name}', () => {
    const { V, npm_config_db, LOG } = process.env;
    const given = ['${name}', V, npm_config_db, process.noDeprecation && 'quiet'];
    require('node:fs').appendFileSync(LOG, given.filter(Boolean).join(':') + ' ');
    assert.notEqual(V, 'bad');
  });`);

export async function monorepo(
  scripts,
  { a = NODE_TEST, b = NODE_TEST, workspaces, files, toolkit },
) {
  const project = await withScripts(
    undefined,
    {
      'package.json': { workspaces: workspaces ?? ['a', 'b'], scripts },
      'pnpm-workspace.yaml': 'packages: [a, b]',
      'a/package.json': { name: 'a', scripts: a },
      'b/package.json': { name: 'b', scripts: b },
      'a/a.test.js': logging('a'),
      'b/b.test.js': logging('b'),
      log: '',
      ...files,
    },
    { toolkit },
  );
  project.env.LOG = project.path('log');
  project.env.PATH += delimiter + join(await toolkitModules('managers'), '.bin');
  return project;
}

export async function outcomeOf(project, running) {
  const { code } = await running;
  const log = project.read('log').trim();
  project.write({ log: '' });
  return [code, log];
}

export const note = (word) => `printf '${word} ' >> "$LOG"`;
