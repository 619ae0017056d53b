// `./dev demo`: copies testdata/demo to an ignored folder, installs its frameworks, and calls jtr.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { linkPackages } from '../e2e/lib/files.mjs';
import { buildJtr, jtrPath, repository, toolkitModules } from '../e2e/lib/tools.mjs';

const folder = join(repository, 'zig-out/demo');

function jtr(...args) {
  console.error(`\n$ jtr ${args.join(' ')}`);
  const { status, signal, error } = spawnSync(jtrPath, args, { cwd: folder, stdio: 'inherit' });
  if (error) throw error;
  return status ?? 128 + constants.signals[signal];
}

const [isBuilt, modules] = await Promise.all([buildJtr(), toolkitModules('current')]);
if (!isBuilt) process.exit(1);

rmSync(folder, { recursive: true, force: true });
cpSync(join(repository, 'testdata/demo'), folder, { recursive: true });
mkdirSync(join(folder, '.git'));
linkPackages(modules, folder);
console.error('In zig-out/demo, a fresh copy of testdata/demo:');

// Ctrl-C reaches jtr too, which still has its summary to print.
process.on('SIGINT', () => {});
const args = process.argv.slice(2);
process.exitCode = args.length > 0 ? jtr(...args) : jtr('list') || jtr('run');
