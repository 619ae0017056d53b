// Runs jtr in a pseudo-terminal, made by util-linux's `script`, and draws it with xterm.js.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { outputOf } from './process.mjs';
import { jtrPath, toolkitModules } from './tools.mjs';

const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * - `screen()` resolves to the text on the screen and above it, with one line for each row.
 * - `waitForScreen(regex)` resolves to that text once it matches.
 */
export async function startInTerminal(project, args, { columns = 80, rows = 24, env } = {}) {
  const require = createRequire(import.meta.url);
  const { Terminal } = require(join(await toolkitModules('terminal'), '@xterm/headless'));
  const terminal = new Terminal({ cols: columns, rows, allowProposedApi: true });
  const deviceFile = join(project.home, 'tty');
  const line = [
    `tty > ${quote(deviceFile)}`,
    `stty cols ${columns} rows ${rows}`,
    `exec ${[jtrPath, ...args].map(quote).join(' ')}`,
  ].join('; ');
  const { child, done } = project.spawn('script', ['-qefc', line, '/dev/null'], {
    stdio: ['pipe', 'pipe', 'pipe'],
    env: { SHELL: '/bin/sh', TERM: 'xterm-256color', ...env },
  });
  child.stdout.on('data', (text) => terminal.write(text));

  const screen = async () => {
    await new Promise((resolve) => terminal.write('', resolve));
    const { active } = terminal.buffer;
    const row = (_, y) => active.getLine(y).translateToString().trimEnd();
    return Array.from({ length: active.length }, row).join('\n').trimEnd();
  };
  const waitForScreen = (pattern) =>
    new Promise((resolve, reject) => {
      const check = async () => {
        const text = await screen();
        if (pattern.test(text)) resolve(text);
        return text;
      };
      child.stdout.on('data', check);
      check();
      done.then(check).then((text) => reject(new Error(`never saw ${pattern}:\n${text}`)), reject);
    });
  const resize = (width) => {
    terminal.resize(width, rows);
    return outputOf('stty', ['-F', readFileSync(deviceFile, 'utf8').trim(), 'cols', `${width}`]);
  };
  const type = (keys) => child.stdin.write(keys);
  return { done, screen, waitForScreen, resize, type, close: () => child.kill('SIGKILL') };
}
