local t = require('support')

local function run_outside()
  vim.system({ 'jtr', 'run', 'state.test.cjs' }):wait()
end

local function set_state(text)
  vim.fn.writefile({ 'module.exports = ' .. text .. ';' }, 'state.cjs')
end

-- These use the file system, so any source could affect them.
vim.fn.delete('cart.test.js')
vim.fn.delete('other [1].test.js')
set_state("{ broken: 'last' }")
vim.fn.writefile({
  "const { test } = require('node:test'), state = require('./state.cjs');",
  'const body = async ({ name }) => {',
  '  if (name === state.hanging) await new Promise(() => setInterval(() => {}, 1000));',
  "  if (name === state.broken) throw new Error('broken');",
  '};',
  "test('first', body);",
  "test('middle', body);",
  "test('last', body);",
}, 'state.test.cjs')

-- Verdicts from before the editor started are there, and follow a run in another terminal.
run_outside()
t.set_up_plugin()
vim.cmd.edit('state.test.cjs')
t.eventually(t.signs, { '6✓', '7✓', '8✗' })
set_state("{ broken: 'first' }")
t.eventually(t.signs, { '6✓ stale', '7✓ stale', '8✗ stale' })
run_outside()
t.eventually(t.signs, { '6✗', '7✓', '8✓' })

-- An unsaved edit makes them stale until it is undone.
vim.fn.append(0, '// A remark')
t.eventually(t.signs, { '7✗ stale', '8✓ stale', '9✓ stale' })
vim.cmd('silent 1delete | silent write')
t.eventually(t.signs, { '6✗', '7✓', '8✓' })

-- On a source file, `:Jtr file` runs the tests that it affects.
set_state("{ broken: 'last' }")
vim.cmd.split('state.cjs')
t.contains(t.message_after('Jtr file'), '1 failed, 2 passed')
vim.cmd.bwipeout()
t.eventually(t.signs, { '6✓', '7✓', '8✗' })

-- A cancelled run keeps a known failure, and what it did not finish does not look passed.
set_state("{ broken: 'last', hanging: 'middle' }")
vim.cmd('Jtr file')
t.eventually(t.signs, { '6✓', '7…', '8✗ stale' })
vim.cmd('Jtr stop')
t.eventually(t.signs, { '6✓', '7○ stale', '8✗ stale' })
