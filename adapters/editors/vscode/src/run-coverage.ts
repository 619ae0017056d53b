// The coverage of one run, for VS Code's own coverage views.
import * as vscode from 'vscode';
import type { CoverageDetails, CoverageEvent, Share } from './protocol';
import type { Server } from './server';

const toCount = ({ covered, total }: Share) => new vscode.TestCoverageCount(covered, total);
const wholeLine = (line: number) => new vscode.Position(line, 0);

class RunFileCoverage extends vscode.FileCoverage {
  constructor(
    readonly runId: string,
    { uri, lines, branches, functions }: CoverageEvent['files'][number],
    /** The tests that executed a function of the file, each with its index in the event. */
    readonly tests: Map<vscode.TestItem, number>,
  ) {
    const items = [...tests.keys()];
    super(vscode.Uri.parse(uri), toCount(lines), toCount(branches), toCount(functions), items);
  }
}

export function addCoverage(
  run: vscode.TestRun,
  runId: string,
  event: CoverageEvent,
  itemOf: (test: { uri: string; id: string }) => vscode.TestItem | undefined,
): void {
  const files = event.files.map((file) => ({ file, tests: new Map<vscode.TestItem, number>() }));
  for (const [index, test] of (event.tests ?? []).entries()) {
    const item = itemOf(test);
    if (item) for (const file of test.files) files[file]?.tests.set(item, index);
  }
  for (const { file, tests } of files) run.addCoverage(new RunFileCoverage(runId, file, tests));
}

/** VS Code wants each branch inside a statement, so it joins the last line that is not past it. */
function toStatements({ lines, branches }: CoverageDetails): vscode.StatementCoverage[] {
  let next = 0;
  return lines.map(({ line, hits }, index) => {
    const end = lines[index + 1]?.line ?? Number.POSITIVE_INFINITY;
    const start = next;
    while ((branches[next]?.line ?? end) < end) next++;
    const arms = branches.slice(start, next).map((arm) => new vscode.BranchCoverage(arm.hits));
    return new vscode.StatementCoverage(hits, wholeLine(line), arms);
  });
}

export async function loadCoverageDetails(
  server: Server,
  file: vscode.FileCoverage,
  test?: vscode.TestItem,
): Promise<vscode.FileCoverageDetail[]> {
  if (!(file instanceof RunFileCoverage)) return [];
  const params = {
    runId: file.runId,
    uri: file.uri.toString(),
    test: test && file.tests.get(test),
  };
  const details = await server.request('jtr/coverageDetails', params);
  if (!details) return [];
  const functions = details.functions.map(
    ({ name, hits, line }) =>
      new vscode.DeclarationCoverage(name ?? '(anonymous)', hits, wholeLine(line)),
  );
  return [...toStatements(details), ...functions];
}
