// The text of test files. The first line is the imports, so the first test is on line 1.
const { existsSync } = require('node:fs');
const { pathOf, read } = require('./workspace.cjs');

const source =
  (imports) =>
  (...lines) =>
    `${[imports, ...lines].join('\n')}\n`;

const nodeFile = source(
  "const { describe, test } = require('node:test'), assert = require('node:assert'), fs = require('node:fs');",
);
const jestFile = source("const fs = require('node:fs');");
const vitestFile = source("import { expect, test } from 'vitest'; import fs from 'node:fs';");

const NOTES = 'second/notes.txt';

/** A test body that notes the value of an expression, for `notes` to read. */
const noting = (expression) =>
  `() => { fs.appendFileSync(${JSON.stringify(pathOf(NOTES))}, ${expression} + '\\n'); }`;
const notes = () => (existsSync(pathOf(NOTES)) ? read(NOTES).trimEnd().split('\n') : []);

/** A test body that ends once the file exists. */
const waitingFor = (path) =>
  `async () => { while (!fs.existsSync(${JSON.stringify(pathOf(path))})) await new Promise((go) => setTimeout(go, 50)); }`;

module.exports = { jestFile, nodeFile, notes, noting, vitestFile, waitingFor };
