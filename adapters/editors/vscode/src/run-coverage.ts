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
  ) {
    super(vscode.Uri.parse(uri), toCount(lines), toCount(branches), toCount(functions));
  }
}

export function addCoverage(run: vscode.TestRun, runId: string, event: CoverageEvent): void {
  for (const file of event.files) run.addCoverage(new RunFileCoverage(runId, file));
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
): Promise<vscode.FileCoverageDetail[]> {
  if (!(file instanceof RunFileCoverage)) return [];
  const params = { runId: file.runId, uri: file.uri.toString() };
  const details = await server.request('jtr/coverageDetails', params);
  if (!details) return [];
  const functions = details.functions.map(
    ({ name, hits, line }) =>
      new vscode.DeclarationCoverage(name ?? '(anonymous)', hits, wholeLine(line)),
  );
  return [...toStatements(details), ...functions];
}
