// A case is a small project and its right answers in one text file. docs/testing.md has the
// format.
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseJsonLines } from '../process.mjs';
import { createProject } from '../project.mjs';

const HEADERS = ['about', 'native', 'target', 'toolkit', 'node', 'runtime', 'folder', 'flags'];
const FLAGS = ['dynamic', 'no-single-runs', 'windows-text', 'through-symlink'];
const RUNTIMES = ['bun', 'deno'];
const EXPECTED = '-- expected --\n';

// Test bodies call `ran(label)`, which shows what really ran whatever jtr reports.
const CASE_LOG_PACKAGE = {
  'node_modules/case-log/package.json': { name: 'case-log', version: '1.0.0', main: 'index.js' },
  'node_modules/case-log/index.js': [
    "const { appendFileSync } = require('node:fs');",
    'exports.ran = (label) =>',
    "  appendFileSync(process.env.CASE_LOG, JSON.stringify(`${label}`) + '\\n');",
  ].join('\n'),
};

function splitSections(text) {
  const files = {};
  const headerLines = [];
  let path;
  for (const line of text.match(/.*\n|.+/g) ?? []) {
    const opened = /^-- (.+) --\n/.exec(line)?.[1];
    if (opened) {
      path = opened;
      files[path] = '';
    } else if (path) files[path] += line;
    else if (line.trim()) headerLines.push(line.trim());
  }
  return { headerLines, files };
}

function parseHeaders(path, lines) {
  const headers = Object.fromEntries(HEADERS.map((name) => [name, []]));
  for (const line of lines) {
    const [, name, value] = /^(\w+): (.*)$/.exec(line) ?? [];
    if (!HEADERS.includes(name)) throw new Error(`${path}: unknown header: ${line}`);
    headers[name].push(value);
  }
  return headers;
}

const wordsOf = (lines) => lines.flatMap((line) => line.split(/ +/));

function variantsOf(headers) {
  const toolkits = headers.toolkit.length ? wordsOf(headers.toolkit) : ['current'];
  const nodes = headers.node.length ? wordsOf(headers.node) : ['24'];
  return toolkits.flatMap((toolkit) =>
    nodes.map((node) => ({
      toolkit,
      node,
      name: `${toolkit}, Node ${node}`,
      isCurrent: toolkit === 'current' && node === '24',
    })),
  );
}

export function readCase(path) {
  const { headerLines, files: sections } = splitSections(readFileSync(path, 'utf8'));
  const { expected = '', ...files } = sections;
  const headers = parseHeaders(path, headerLines);
  const flags = new Set(wordsOf(headers.flags));
  for (const flag of flags.difference(new Set(FLAGS))) {
    throw new Error(`${path}: unknown flag: ${flag}`);
  }
  const natives = headers.native.map((line) => {
    const [framework, folder, ...command] = line.split(' ');
    return { framework, folder, command: command.join(' ') };
  });
  const named = [...wordsOf(headers.runtime), ...natives.map(({ framework }) => framework)];
  const answers = parseJsonLines(expected);
  return {
    path,
    name: basename(path, '.txt'),
    files,
    flags,
    natives,
    folder: headers.folder[0],
    variants: variantsOf(headers),
    runtimes: RUNTIMES.filter((name) => named.includes(name)),
    targets: headers.target.map((line) => {
      const [target, labels] = line.split(' => ');
      return { target, bodies: wordsOf([labels]).sort() };
    }),
    tests: answers.filter((answer) => 'titles' in answer),
    bodies: answers.find((answer) => 'bodies' in answer)?.bodies.sort(),
  };
}

export function writeAnswers({ path }, { tests, bodies }) {
  const [project] = readFileSync(path, 'utf8').split(`\n${EXPECTED}`);
  const lines = [...tests, { bodies }].map((answer) => `${JSON.stringify(answer)}\n`);
  writeFileSync(path, `${project}\n${EXPECTED}${lines.join('')}`);
}

function asSavedOnWindows([path, text]) {
  const mark = /\.[cm]?[jt]sx?$/.test(path) ? '\uFEFF' : '';
  return [path, mark + text.replaceAll('\n', '\r\n')];
}

export async function createCaseProject(spec, { toolkit, node }) {
  const entries = Object.entries(spec.files);
  const files = spec.flags.has('windows-text') ? entries.map(asSavedOnWindows) : entries;
  const project = await createProject(
    { ...Object.fromEntries(files), ...CASE_LOG_PACKAGE },
    { toolkit, node, runtimes: spec.runtimes, folder: spec.folder },
  );
  project.env.CASE_LOG = join(project.home, 'bodies.log');
  if (spec.flags.has('through-symlink')) {
    const link = join(project.home, 'link');
    symlinkSync(project.root, link);
    project.root = link;
  }
  return project;
}

/** The result of `action`, and the labels of the test bodies that ran meanwhile, in order. */
export async function watchBodies(project, action) {
  writeFileSync(project.env.CASE_LOG, '');
  const result = await action();
  return [result, parseJsonLines(readFileSync(project.env.CASE_LOG, 'utf8'))];
}

/** One line that names a test by its file and title path. */
export const nameOf = ({ file, titles }) => `${file} ${JSON.stringify(titles)}`;

/** Leaves out the tests that have subtests. */
export function withoutParents(tests) {
  const isInside = (test, parent) =>
    test.file === parent.file &&
    test.titles.length > parent.titles.length &&
    parent.titles.every((title, depth) => title === test.titles[depth]);
  return tests.filter((parent) => !tests.some((test) => isInside(test, parent)));
}

export const didRun = ({ status }) => status === 'passed' || status === 'failed';
