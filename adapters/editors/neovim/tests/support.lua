-- For the scenarios beside this file. e2e/editor/neovim.full.test.mjs runs each in a project of its own.
local M = { messages = {} }

local DEADLINE_MS = 120000

function M.equal(actual, expected)
  assert(
    vim.deep_equal(actual, expected),
    debug.traceback(vim.inspect(actual) .. ' is not ' .. vim.inspect(expected), 2)
  )
end

function M.contains(text, part)
  assert(text:find(part, 1, true), debug.traceback(('no "%s" in:\n%s'):format(part, text), 2))
end

--- Waits until `read()` gives what is expected.
function M.eventually(read, expected)
  vim.wait(DEADLINE_MS, function()
    return vim.deep_equal(read(), expected)
  end, 20)
  M.equal(read(), expected)
end

--- Does something, and returns the first message that the user then gets.
function M.message_after(act)
  local count = #M.messages
  if type(act) == 'string' then
    vim.cmd(act)
  else
    act()
  end
  M.eventually(function()
    return #M.messages > count
  end, true)
  return M.messages[count + 1]
end

function M.set_up_plugin(options)
  vim.notify = function(text)
    table.insert(M.messages, text)
  end
  require('jtr').setup(options)
end

--- The labels of the test bodies that ran since the last call.
function M.take_ran()
  local labels = vim.fn.readfile('ran.log')
  vim.fn.writefile({}, 'ran.log')
  return vim.fn.sort(labels)
end

--- As sorted "line title" strings.
function M.lenses()
  return vim.fn.sort(vim.tbl_map(function(item)
    return (item.lens.range.start.line + 1) .. ' ' .. item.lens.command.title
  end, vim.lsp.codelens.get({ bufnr = 0 })))
end

function M.run_lens(line, title)
  M.eventually(function()
    return vim.list_contains(M.lenses(), line .. ' ' .. title)
  end, true)
  vim.ui.select = function(items, options, choose)
    choose(vim.iter(items):find(function(item)
      return vim.startswith(options.format_item(item), title)
    end))
  end
  vim.fn.cursor(line, 1)
  vim.lsp.codelens.run()
end

--- Each sign of this buffer as its line and its text, and whether it is dimmed.
function M.signs()
  local namespace = vim.api.nvim_get_namespaces().jtr
  return vim.tbl_map(function(mark)
    local age = mark[4].sign_hl_group == 'JtrStale' and ' stale' or ''
    return (mark[2] + 1) .. vim.trim(mark[4].sign_text or '') .. age
  end, vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true }))
end

function M.diagnostic_lines()
  return vim.tbl_map(function(diagnostic)
    return diagnostic.lnum + 1
  end, vim.diagnostic.get(0))
end

return M
