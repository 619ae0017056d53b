// Filling a real VS Code's Test Explorer from a large workspace, beside only parsing it with Babel.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startEditor } from '../editor/lib/editor.mjs';
import { writeFiles } from '../lib/files.mjs';
import { outputOf, parseJsonLines } from '../lib/process.mjs';
import { jtrPath, packageExtension } from '../lib/tools.mjs';
import { benchFolder, printTiming, timeInterleaved } from './timing.mjs';
import { babelCommand, createWorkspace } from './workspace.mjs';

const MOST_TIMES_BABEL = 3;
const MOST_BLOCKED_MS = 200;
const ROUNDS = 3;
const WINDOW_DEADLINE_MS = 600_000;

const probeFolder = join(benchFolder, 'editor');
const countNodes = (nodes = []) =>
  nodes.reduce((sum, node) => sum + 1 + countNodes(node.children), 0);

async function nodesByFile(root) {
  const listing = await outputOf(jtrPath, ['list', '--json', '--no-cache'], { cwd: root });
  const entries = parseJsonLines(listing).map(({ file, tests }) => [
    join(root, file),
    countNodes(tests),
  ]);
  return Object.fromEntries(entries);
}

/** Opens a window in which the probe runs, and returns its figures. */
async function measureWindow(editor, root) {
  const { server } = editor;
  const figures = join(probeFolder, 'figures.json');
  rmSync(figures, { force: true });
  server.writeSettings({ 'jtr.testExplorer': false });
  const page = await editor.newPage();
  const exit = Promise.withResolvers();
  const log = [];
  page.on('console', (message) => log.push(message.text()));
  page.on('crash', () => exit.resolve(1));
  await page.exposeFunction('codeAutomationExit', exit.resolve);
  await page.exposeFunction('codeAutomationLog', (_, args) => log.push(args.join(' ')));
  const probe = server.uriOf(join(import.meta.dirname, 'editor-probe'));
  const payload = { extensionDevelopmentPath: probe, extensionTestsPath: `${probe}/index.cjs` };
  await page.goto(server.addressOf(root, payload));
  AbortSignal.timeout(WINDOW_DEADLINE_MS).onabort = () => exit.resolve(1);
  if ((await exit.promise) !== 0) throw new Error(`The probe failed.\n${log.join('\n')}`);
  await page.close();
  server.endExtensionHosts();
  return JSON.parse(readFileSync(figures, 'utf8'));
}

async function measureWindows(root) {
  const env = { JTR_PROBE_FOLDER: probeFolder };
  await using editor = await startEditor({ vsix: await packageExtension(), env });
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await measureWindow(editor, root));
  return rounds.sort((a, b) => a.ms - b.ms);
}

export default async function (expect) {
  const workspace = await createWorkspace();
  const expected = await nodesByFile(workspace.root);
  writeFiles(probeFolder, { 'expected.json': expected });
  const sizes = Object.values(expected);
  console.log(`  ${sizes.length} test files, ${sizes.reduce((a, b) => a + b)} suites and tests`);

  const rounds = await measureWindows(workspace.root);
  const [babel] = timeInterleaved([babelCommand(workspace)]);
  const { ms, hostMs, cpuMs, restartMs } = rounds[Math.floor(ROUNDS / 2)];
  printTiming('opening to the full tree', {
    ms,
    fastestMs: rounds[0].ms,
    slowestMs: rounds.at(-1).ms,
  });
  printTiming('@babel/parser', babel);
  console.log(`  every item was made after ${hostMs.toFixed(0)} ms`);
  console.log(`  the extension host's thread worked for ${cpuMs.toFixed(0)} ms`);
  console.log(`  before the opening, the server's restart took ${restartMs.toFixed(0)} ms`);

  const times = ms / babel.ms;
  const blockedMs = Math.max(...rounds.map((round) => round.blockedMs));
  expect(
    sizes.length === Number(babel.stdout),
    `the tree has ${sizes.length} files and Babel parsed ${Number(babel.stdout)}`,
  );
  expect(
    times < MOST_TIMES_BABEL,
    `${times.toFixed(1)} times Babel's time (target: under ${MOST_TIMES_BABEL})`,
  );
  expect(
    blockedMs <= MOST_BLOCKED_MS,
    `the extension host was blocked for at most ${blockedMs.toFixed(0)} ms (target: ${MOST_BLOCKED_MS})`,
  );
}
