// Part of `./dev lint`: checks that the named C files include only what their layer may.
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

// A folder of src/ may include those before it. docs/architecture.md says what each is for.
const LAYERS = [
  ...['base', 'os', 'syntax', 'eval', 'framework', 'project', 'tree', 'discover', 'plan', 'run'],
  ...['coverage', 'impact', 'recording', 'watch', 'ci', 'wire', 'engine', 'rpc'],
];

// These folders follow a rule of their own. A front end may include any layer, but no other front
// end, except that the command line starts the servers.
const OWN_RULES = {
  rpc: ['base', 'os'],
  mcp: ['base', 'rpc'],
  server: LAYERS,
  cli: [...LAYERS, 'server/server.h', 'mcp'],
};

// An adapter describes a framework, so it has no use for processes, threads or the terminal.
const FOR_ADAPTERS = [
  'base',
  'os/host.h',
  'os/platform.h',
  'os/text.h',
  'syntax/allocator.h',
  'eval',
  'framework',
];

const INCLUDE = /^\s*#\s*include\s*["<](.+?)[">]/;

/** The folders and headers that a file may include, or nothing if its folder has no place. */
function allowedFor(path) {
  const [root, folder] = path.split('/');
  if (root === 'adapters') {
    return [...(/_test(ing)?\.[ch]$/.test(path) ? LAYERS : FOR_ADAPTERS), 'frameworks'];
  }
  if (Object.hasOwn(OWN_RULES, folder)) return [...OWN_RULES[folder], folder];
  if (LAYERS.includes(folder)) return LAYERS.slice(0, LAYERS.indexOf(folder) + 1);
}

/** Finds a header as the compiler does, and gives its path below src/ or adapters/. */
function headerOf(path, name) {
  return [posix.dirname(path), 'src', 'adapters']
    .map((folder) => posix.join(folder, name))
    .find((header) => existsSync(header))
    ?.replace(/^(src|adapters)\//, '');
}

function mistakesIn(path) {
  const allowed = allowedFor(path);
  if (!allowed) return [`${path}: its folder has no place among the layers of .dev/layers.mjs.`];
  return readFileSync(path, 'utf8')
    .split('\n')
    .flatMap((line, index) => {
      const name = INCLUDE.exec(line)?.[1];
      const header = name && headerOf(path, name);
      if (!header || allowed.some((one) => `${header}/`.startsWith(`${one}/`))) return [];
      return `${path}:${index + 1}: may not include ${header}, only ${allowed.join(', ')}.`;
    });
}

const mistakes = process.argv.slice(2).flatMap(mistakesIn);
for (const mistake of mistakes) console.log(mistake);
process.exitCode = mistakes.length > 0 ? 1 : 0;
