// Node imports its reporters, and to import CommonJS it first compiles a lexer, which is slow.
import { createRequire } from 'node:module';

export default createRequire(import.meta.url)('./reporter.cjs');
