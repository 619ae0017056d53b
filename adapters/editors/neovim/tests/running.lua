local t = require('support')

local function output()
  return table.concat(vim.fn.getbufline('jtr://output', 1, '$'), '\n')
end

t.set_up_plugin()
vim.cmd.edit('cart.test.js')

-- The server is still starting.
vim.fn.cursor(3, 1)
t.contains(t.message_after('Jtr nearest'), '1 passed')
t.equal(t.take_ran(), { 'adds' })
t.eventually(t.signs, { '3✓' })
t.equal(output(), '  hello\n✓ cart > adds\n\n1 passed')

t.contains(t.message_after('Jtr file'), '1 failed, 1 passed, 1 skipped')
t.equal(t.take_ran(), { 'adds', 'totals' })
t.eventually(t.signs, { '3✓', '4✗', '8○' })
t.eventually(t.diagnostic_lines, { 6 })
t.contains(output(), '✗ cart > totals')
t.contains(output(), 'at cart.test.js:6')

vim.cmd('Jtr output')
t.equal(vim.fn.winnr('$'), 2)
vim.cmd.wincmd('j')
t.equal(vim.fn.bufname(), 'jtr://output')
t.contains(t.message_after('Jtr last'), '1 failed, 1 passed')
t.equal(t.take_ran(), { 'adds', 'totals' })
vim.cmd.normal('q')
t.equal(vim.fn.winnr('$'), 1)

t.contains(t.message_after('Jtr failed'), '1 failed')
t.equal(t.take_ran(), { 'totals' })

-- Signs follow edits. A test is saved before it runs, and loses the verdict of its old title.
vim.cmd('silent 6substitute/3/2/ | silent 4substitute/totals/sums/')
vim.fn.append(1, '')
t.eventually(t.signs, { '4✓ stale', '9○ stale' })
vim.fn.cursor(7, 1)
t.contains(t.message_after('Jtr'), '1 passed')
t.eventually(t.signs, { '4✓ stale', '5✓', '9○ stale' })
vim.cmd('silent edit!')
t.eventually(t.signs, { '4✓ stale', '5✓', '9○ stale' })
t.take_ran()

-- Outside any test the file is nearest, and a lens gives signs as a command does.
vim.fn.cursor(1, 1)
t.contains(t.message_after('Jtr nearest'), '2 passed')
vim.cmd('Jtr clear')
t.eventually(t.signs, {})
t.eventually(function()
  return vim.list_contains(t.lenses(), '9 Run')
end, true)
t.contains(
  t.message_after(function()
    t.run_lens(4, 'Run')
  end),
  '1 passed'
)
t.eventually(t.signs, { '4✓', '5✓', '9○' })

-- A file that ran while it was closed gets its signs when it is opened.
t.contains(t.message_after('Jtr all'), '3 passed')
vim.cmd.edit(vim.fn.fnameescape('other [1].test.js'))
t.eventually(t.signs, { '2✓' })
