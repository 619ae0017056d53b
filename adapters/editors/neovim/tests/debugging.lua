local t = require('support')

-- Stands in for nvim-dap: it has that interface, and starts the program with no debugger.
local dap = { adapters = {}, providers = { configs = {} }, ended = {} }
function dap.run(launch, options)
  local command = vim.list_extend({ launch.runtimeExecutable }, launch.args)
  vim.system(command, { cwd = launch.cwd, env = launch.env }, function(exit)
    table.insert(dap.ended, launch.type .. ' ' .. exit.code)
    options.after()
  end)
end
package.loaded.dap = dap

t.set_up_plugin()
vim.cmd.edit('cart.test.js')
vim.fn.cursor(3, 1)

-- With no adapter, the test waits for another debugger.
t.contains(t.message_after('Jtr debug'), 'Waiting for a debugger at ws://127.0.0.1:')
t.contains(t.message_after('Jtr stop'), '1 cancelled')
t.equal(t.take_ran(), {})

dap.adapters['pwa-node'] = {}
t.run_lens(3, 'Debug')
t.eventually(function()
  return dap.ended
end, { 'pwa-node 0' })
t.equal(t.take_ran(), { 'adds' })
t.eventually(function()
  return vim.fn.getbufline('jtr://output', '$')
end, { '1 passed' })

local names = vim.tbl_map(function(launch)
  return launch.name
end, dap.providers.configs.jtr(vim.api.nvim_get_current_buf()))
t.equal(names, { 'node:test: cart.test.js (nearest test)', 'node:test: cart.test.js (file)' })
