// Translates the settings of the Jest Runner extension. No other file names a framework.
import { posix } from 'node:path';

/** As in jtr.json. */
export type Rule = Record<string, unknown>;
export type DebugOptions = Record<string, unknown>;

export interface Source {
  /** The value that the user gave to `jestrunner.NAME`, if any. */
  get(name: string): unknown;
  /** The files whose path ends so, relative to the workspace folder. */
  find(ending: string): Promise<string[]>;
}

const FRAMEWORKS: Record<
  string,
  { command?: string; config?: string; args: string; debug: string }
> = {
  jest: { command: 'jestCommand', config: 'configPath', args: 'runOptions', debug: 'debugOptions' },
  vitest: {
    command: 'vitestCommand',
    config: 'vitestConfigPath',
    args: 'vitestRunOptions',
    debug: 'vitestDebugOptions',
  },
  playwright: {
    command: 'playwrightCommand',
    config: 'playwrightConfigPath',
    args: 'playwrightRunOptions',
    debug: 'playwrightDebugOptions',
  },
  rstest: { command: 'rstestCommand', args: 'rstestRunOptions', debug: 'rstestDebugOptions' },
  node: { command: 'nodeTestCommand', args: 'nodeTestRunOptions', debug: 'nodeTestDebugOptions' },
  bun: { args: 'bunRunOptions', debug: 'bunDebugOptions' },
  deno: { args: 'denoRunOptions', debug: 'denoDebugOptions' },
};

const LENSES = new Map([
  ['run', 'run'],
  ['debug', 'debug'],
  ['watch', 'watch'],
  ['coverage', 'coverage'],
  ['current-test-coverage', 'coverage'],
]);

const text = (value: unknown) => (typeof value === 'string' && value.trim() ? value : undefined);
const texts = (value: unknown) => (Array.isArray(value) ? value.filter(text) : []) as string[];
const record = (value: unknown) =>
  value && typeof value === 'object' && !Array.isArray(value) ? (value as Rule) : {};

// Jest Runner pastes options into a shell line, so one of them can hold several words.
const words = (option: string) =>
  (option.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );

/** Values for the `jtr.*` settings of the window; undefined where the user said nothing. */
export function translateWindow({ get }: Pick<Source, 'get'>): Record<string, unknown> {
  const isOff = get('enableCodeLens') === false || get('disableCodeLens') === true;
  const lenses = get('codeLens');
  const known = [...new Set(texts(lenses).flatMap((lens) => LENSES.get(lens) ?? []))];
  return {
    codeLens: isOff ? [] : lenses === undefined ? undefined : known,
    testExplorer: get('enableTestExplorer'),
    preserveFocus: get('preserveEditorFocus'),
    verboseLog: get('enableDebugLogs'),
  };
}

export function translateDebugOptions(
  { get }: Pick<Source, 'get'>,
  framework: string,
): DebugOptions {
  const name = FRAMEWORKS[framework]?.debug;
  return name ? record(get(name)) : {};
}

/** The rules for one config path, the weakest first. */
async function rulesForConfig(source: Source, path: string, files?: string): Promise<Rule[]> {
  if (posix.isAbsolute(path) || /^[a-z]:/i.test(path)) return [{ files, config: path }];
  const fixed = { files, config: posix.join(text(source.get('projectPath')) ?? '.', path) };
  if (source.get('useNearestConfig') !== true || (files && !files.startsWith('**/')))
    return [fixed];
  const ending = posix.normalize(path);
  const found = (await source.find(ending)).sort((a, b) => a.length - b.length);
  return found.map((config) => ({
    files:
      config.slice(0, -ending.length).replace(/[\\*?[\]{}()!]/g, '\\$&') + (files ?? '') ||
      undefined,
    config,
  }));
}

async function configRules(source: Source, value: unknown): Promise<Rule[]> {
  const path = text(value);
  if (path) return rulesForConfig(source, path);
  const rules: Rule[] = [];
  // In a map the first glob wins, and in jtr the last.
  for (const [glob, config] of Object.entries(record(value)).reverse()) {
    if (typeof config === 'string') rules.push(...(await rulesForConfig(source, config, glob)));
  }
  return rules;
}

function jestRule({ get }: Source): Rule {
  const entry = text(get('jestPath'));
  return {
    frameworks: 'jest',
    command: entry && `node ${JSON.stringify(entry)}`,
    env: get('enableESM') === true ? { NODE_OPTIONS: '--experimental-vm-modules' } : undefined,
  };
}

function generalRule({ get }: Source): Rule {
  const skipsConfigs = get('disableFrameworkConfig') === true;
  const patterns = texts(get('defaultTestPatterns'));
  return {
    files: '**',
    cwd: get('changeDirectoryToWorkspaceRoot') === false ? '.' : text(get('projectPath')),
    disable: get('disablePlaywright') === true ? 'playwright' : undefined,
    readConfig: skipsConfigs ? false : undefined,
    include: skipsConfigs && patterns.length > 0 ? patterns : undefined,
  };
}

/** Overrides for one workspace folder, the weakest first. Some of their values are undefined. */
export async function translateFolder(source: Source): Promise<Rule[]> {
  const rules = [generalRule(source), jestRule(source)];
  for (const [frameworks, names] of Object.entries(FRAMEWORKS)) {
    const args = texts(source.get(names.args)).flatMap(words);
    rules.push({
      frameworks,
      command: names.command && text(source.get(names.command)),
      args: args.length > 0 ? args : undefined,
    });
    const configs = names.config ? await configRules(source, source.get(names.config)) : [];
    rules.push(...configs.map((rule) => ({ frameworks, ...rule })));
  }
  return rules;
}
