// Projects whose scripts matter, on node:test.
import { existsSync } from 'node:fs';
import { testFile } from './node-project.mjs';
import { eventsOf } from './output.mjs';
import { createProject } from './project.mjs';

export const withScripts = (scripts, files, options) =>
  createProject({ 'package.json': { scripts }, ...files }, options);

/** A test file with one test, which passes if the expression is true. */
export const expecting = (title, expression) =>
  testFile(`test('${title}', () => assert.ok(${expression}));`);

/** The steps that have ended, each as `command: status`. */
export const stepsOf = (run) =>
  eventsOf(run, 'step')
    .filter(({ status }) => status !== 'running')
    .map(({ command, status }) => `${command}: ${status}`);

/** The results in their order, each as `titles: status`. */
export const resultsOf = (run) =>
  eventsOf(run, 'result').map(({ titles, status }) => `${titles.join(' > ')}: ${status}`);

/** Those of the files that the project has. */
export const existing = (project, ...names) =>
  names.filter((name) => existsSync(project.path(name)));
