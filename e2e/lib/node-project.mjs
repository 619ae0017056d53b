// Projects on node:test, which needs nothing installed and starts fastest.
import { createProject } from './project.mjs';

/** The start of a test file, on one line. `until(name)` waits for a file of that name to appear. */
const PRELUDE = [
  "const { describe, test } = require('node:test');",
  "const assert = require('node:assert/strict');",
  "const fs = require('node:fs');",
  'const until = async (name) => { while (!fs.existsSync(name)) await new Promise((r) => setTimeout(r, 20)); };',
].join(' ');

/** The text of a test file whose `lines` start at line 2. */
export const testFile = (...lines) => `${[PRELUDE, ...lines].join('\n')}\n`;

/** A test file with one test, which passes. */
export const named = (title) => testFile(`test('${title}', () => {});`);

export const createNodeProject = (files, options) =>
  createProject({ 'package.json': { scripts: { test: 'node --test' } }, ...files }, options);
