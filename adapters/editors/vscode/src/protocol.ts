// The jtr/* methods, as docs/protocol.md describes them.
import type { DebugConfiguration } from 'vscode';
import type { Position, Range } from 'vscode-languageclient';

export interface TestFile {
  uri: string;
  folder?: string;
  framework: string;
  frameworkLabel: string;
  tests: TestNode[];
  problems?: { message: string; uri: string; range: Range }[];
}

export interface TestNode {
  id: string;
  kind: 'suite' | 'test';
  title: string;
  range: Range;
  rowRange?: Range;
  mode?: 'skip' | 'only' | 'todo';
  dynamic?: true;
  conditional?: true;
  children?: TestNode[];
}

export interface TreeChange {
  changed: TestFile[];
  removed: string[];
}

export interface Target {
  uri: string;
  ids?: string[];
  titles?: string[];
}

export interface SourceLine {
  uri: string;
  line: number;
}

export interface Selection {
  include?: Target[];
  exclude?: Target[];
  failed?: boolean;
  changed?: boolean;
  related?: (string | SourceLine)[];
  updateSnapshots?: boolean;
  coverage?: boolean;
}

export interface Place {
  uri?: string;
  range?: Range;
}

export interface Failure extends Place {
  message: string;
  expected?: string;
  actual?: string;
  step?: string;
  stack: (Place & { function?: string; file?: string })[];
}

export interface ShellCommand {
  command: string;
  cwd: string;
}

export interface Attachment {
  name: string;
  contentType?: string;
  uri?: string;
  text?: string;
  open?: ShellCommand;
}

export interface Test {
  id: string;
  uri: string;
  titles: string[];
  range?: Range;
  project?: string;
  unlisted?: { parentId?: string; titles: string[]; suiteIds?: string[] };
}

export type Status = 'passed' | 'failed' | 'errored' | 'skipped' | 'todo' | 'cancelled';

export interface Outcome extends Test {
  status: Status;
  durationMs: number;
  flaky?: true;
  failures?: Failure[];
  attachments?: Attachment[];
}

export type ResultEvent = Outcome & { event: 'result' };
export type Verdict = Outcome & { stale?: true; runId?: string | number };

/** An error outside any test. */
export interface FileError {
  message: string;
  failures?: Failure[];
  stale?: true;
}

export type ErrorEvent = FileError & { event: 'error'; uri?: string; setup?: true };

export interface NoticeEvent {
  event: 'notice';
  attach?: DebugConfiguration;
  message: string;
  uri?: string;
  install?: ShellCommand;
}

export interface FileVerdicts {
  uri: string;
  tests: Verdict[];
  errors?: FileError[];
}

type VerdictCounts = Record<Exclude<Status, 'cancelled'> | 'errors' | 'stale', number>;
export type VerdictTotals = VerdictCounts & { watched?: VerdictCounts; problem?: string };

export interface VerdictsChange {
  changed: FileVerdicts[];
  removed: string[];
  totals: VerdictTotals;
}

export interface Share {
  covered: number;
  total: number;
  percent: number;
}

type Shares = Record<'lines' | 'branches' | 'functions', Share>;

export interface CoverageEvent extends Shares {
  event: 'coverage';
  files: ({ uri: string } & Shares)[];
  tests?: { uri: string; id: string; files: number[] }[];
}

export type CoverageTotals = { files: number; staleFiles: number } & Shares;
export type CoverageMarks = Record<'covered' | 'uncovered' | 'stale', number[]>;
export type CoverageDetails = Record<keyof Shares, { line: number; hits: number; name?: string }[]>;

export type EndEvent = { event: 'end'; errors: number } & Record<Status, number>;

export type RunEvent =
  | { event: 'picked'; uri: string; reason: string }
  | { event: 'cold'; message: string }
  | { event: 'queued'; uri: string; ids: string[] }
  | ({ event: 'started' } & Test)
  | { event: 'output'; text: string; id?: string; uri?: string }
  | { event: 'step'; command: string; cwd: string; status: string; durationMs?: number }
  | ResultEvent
  | ErrorEvent
  | NoticeEvent
  | CoverageEvent
  | EndEvent;

export interface RunEvents {
  runId: string;
  events: RunEvent[];
}

export const isAutomatic = (runId: string) => runId.startsWith('jtr:watch:');

export interface WatchState {
  state: 'off' | 'starting' | 'idle' | 'running' | 'paused';
  due: number;
  postponed?: number;
}

export type Shell = 'sh' | 'fish' | 'powershell' | 'cmd';

export interface Remarks {
  problems: string[];
  notices: string[];
}

/** The params and the result of each request. */
export interface Requests {
  'jtr/tree': [{ refresh: boolean }, { files: number }];
  'jtr/file': [{ uri: string }, TestFile | null];
  'jtr/testsAt': [{ uri: string; position: Position }, TestNode[]];
  'jtr/collect': [Selection, { problems: string[] }];
  'jtr/run': [Selection & { runId: string }, EndEvent];
  'jtr/verdicts': [object, VerdictTotals];
  'jtr/coverage': [object, CoverageTotals];
  'jtr/clearCoverage': [object, CoverageTotals];
  'jtr/coverageMarks': [{ uri: string }, CoverageMarks];
  'jtr/coverageDetails': [{ runId: string; uri: string; test?: number }, CoverageDetails | null];
  'jtr/startWatch': [Selection & { runNow?: boolean; paused?: boolean }, WatchState];
  'jtr/stopWatch': [object, WatchState];
  'jtr/pauseWatch': [object, WatchState];
  'jtr/resumeWatch': [object, WatchState];
  'jtr/runDue': [object, WatchState];
  'jtr/cancelWatchRun': [object, null];
  'jtr/explain': [{ uri: string }, { text: string }];
  'jtr/runLine': [
    Selection & { shell: Shell },
    { line: string; env: Record<string, string>; problems: string[] },
  ];
  'jtr/debugSessions': [
    Selection & { eventSocket: string },
    Remarks & { configurations: DebugConfiguration[]; frameworks: string[]; firstFiles: string[] },
  ];
}
