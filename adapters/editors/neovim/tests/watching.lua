local t = require('support')

t.set_up_plugin()
vim.cmd.edit('cart.test.js')
t.contains(t.message_after('Jtr watch'), '1 failed, 2 passed')
t.eventually(t.diagnostic_lines, { 6 })

t.contains(t.message_after('silent 6substitute/3/2/ | silent write'), '2 passed, 1 skipped')
t.eventually(t.diagnostic_lines, {})
t.equal(t.take_ran(), { 'adds', 'adds', 'totals', 'totals' })
t.contains(t.message_after('Jtr watch'), 'Stopped watching')
