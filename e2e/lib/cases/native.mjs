// Runs a framework without jtr, and reads its own report as `{ file, titles, status }` records.
import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { delimiter, join, relative, resolve } from 'node:path';
import sax from 'sax';
import { parseJsonLines } from '../process.mjs';

function readJestReport(text) {
  const tests = [];
  for (const { name: file, assertionResults } of JSON.parse(text).testResults) {
    for (const { ancestorTitles, title, status } of assertionResults) {
      const isSkipped = status === 'pending' || status === 'disabled';
      const titles = [...ancestorTitles, title];
      tests.push({ file, titles, status: isSkipped ? 'skipped' : status });
    }
  }
  return tests;
}

function readPlaywrightReport(text) {
  const statuses = { expected: 'passed', flaky: 'passed', unexpected: 'failed' };
  const report = JSON.parse(text);
  const tests = [];
  const visit = ({ specs, suites = [] }, file, parents) => {
    for (const { title, tests: runs } of specs) {
      const titles = [...parents, title];
      for (const { status } of runs)
        tests.push({ file, titles, status: statuses[status] ?? status });
    }
    for (const suite of suites) visit(suite, file, [...parents, suite.title]);
  };
  for (const suite of report.suites) visit(suite, join(report.config.rootDir, suite.file), []);
  return tests;
}

/** The outermost suite is the file. Bun nests the others; Deno and Rstest join their names. */
function readJunitReport(text, separator) {
  const parser = sax.parser(true);
  const suites = [];
  const tests = [];
  parser.onopentag = ({ name: tag, attributes: { name, message } }) => {
    if (tag === 'testsuite') suites.push(name);
    if (tag === 'testcase') {
      const [file, ...parents] = suites;
      const own = separator ? name.split(separator) : [name];
      tests.push({ file, titles: [...parents, ...own], status: 'passed' });
    }
    if (tag === 'failure' || tag === 'error') tests.at(-1).status = 'failed';
    if (tag === 'skipped') tests.at(-1).status = message === 'TODO' ? 'todo' : 'skipped';
  };
  parser.onclosetag = (tag) => tag === 'testsuite' && suites.pop();
  parser.write(text.slice(text.indexOf('<'))).close();
  return tests;
}

const readJoinedJunitReport = (text) => readJunitReport(text, ' > ');

// Node takes no options after a file name.
const NODE_TEST =
  '--test --test-concurrency=1 --test-reporter="$REPORTERS/node-reporter.mjs" ' +
  '--test-reporter-destination="$REPORT"';

/** For each framework: its usual command, the shell line that makes that report, and a reader. */
const FRAMEWORKS = {
  jest: ['jest', (run) => `${run} --runInBand --json --outputFile="$REPORT"`, readJestReport],
  vitest: ['vitest run', (run) => `${run} --reporter=json --outputFile="$REPORT"`, readJestReport],
  angular: ['ng test', (run) => `${run} --reporters=json --output-file="$REPORT"`, readJestReport],
  node: ['node --test', (run) => run.replace(/--test(?= |$)/, () => NODE_TEST), parseJsonLines],
  mocha: ['mocha', (run) => `${run} --reporter="$REPORTERS/mocha-reporter.cjs"`, parseJsonLines],
  jasmine: [
    'jasmine',
    (run) => `${run} --random=false --reporter="$REPORTERS/jasmine-reporter.cjs"`,
    parseJsonLines,
  ],
  ava: [
    'ava',
    (run) => `NODE_OPTIONS="--require \\"$REPORTERS/ava-reporter.cjs\\"" ${run}`,
    parseJsonLines,
  ],
  playwright: [
    'playwright test',
    (run) => `${run} --reporter=json >"$REPORT"`,
    readPlaywrightReport,
  ],
  rstest: ['rstest run', (run) => `${run} --reporter=junit >"$REPORT"`, readJoinedJunitReport],
  bun: [
    'bun test',
    (run) => `${run} --reporter=junit --reporter-outfile="$REPORT"`,
    readJunitReport,
  ],
  deno: ['deno test -A', (run) => `${run} --junit-path="$REPORT"`, readJoinedJunitReport],
};

export async function runNatively(project, { framework, folder, command }) {
  if (!FRAMEWORKS[framework]) throw new Error(`unknown framework: ${framework}`);
  const [usualCommand, withReport, read] = FRAMEWORKS[framework];
  const line = withReport(command || usualCommand);
  const report = join(project.home, 'report');
  rmSync(report, { force: true });
  const env = {
    PATH: `${project.path('node_modules/.bin')}${delimiter}${project.env.PATH}`,
    REPORT: report,
    REPORTERS: import.meta.dirname,
  };
  const { stdout, stderr } = await project.shell(line, { cwd: folder, env });
  const text = existsSync(report) ? readFileSync(report, 'utf8') : '';
  const tests = text ? read(text) : [];
  if (tests.length === 0) throw new Error(`${line} reported no test\n${stdout}${stderr}`);

  const root = realpathSync(project.root);
  const inProject = (file) => relative(root, realpathSync(resolve(root, folder, file)));
  return tests.map(({ file, ...test }) => ({ file: inProject(file), framework, ...test }));
}
