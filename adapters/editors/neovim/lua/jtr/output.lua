-- A window with the verdicts, failures and console output of the latest run.
local M = {}

local MOST_LINES = 20000
local HEIGHT = 15
local MARKS = { passed = '✓', failed = '✗', errored = '✗' }
local COUNTS = { 'failed', 'errored', 'cancelled', 'passed', 'skipped', 'todo' }

local buffer
--- The runs that are under way. They share the window.
local open_runs = {}

local function ensure_buffer()
  if buffer and vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  if buffer and vim.api.nvim_buf_is_valid(buffer) then
    vim.api.nvim_buf_delete(buffer, { force = true })
  end
  buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'jtr://output')
  vim.bo[buffer].filetype = 'jtr'
  vim.bo[buffer].undolevels = -1
  vim.bo[buffer].modifiable = false
  vim.keymap.set('n', 'q', M.toggle, { buffer = buffer, desc = 'Close the output of jtr' })
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd([[syntax match JtrPassed /^✓/ | syntax match JtrFailed /^✗.*/]])
    vim.cmd([[syntax match JtrSkipped /^○.*/]])
  end)
end

local function add_text(lines, text, indent)
  local plain = text:gsub('\27%[[%d;?]*%a', ''):gsub('\r?\n$', '')
  for line in vim.gsplit(plain, '\r?\n') do
    table.insert(lines, line == '' and '' or (indent or '') .. line)
  end
end

local function path_of(uri)
  return vim.fn.fnamemodify(vim.uri_to_fname(uri), ':.')
end

--- An event's message, with its file in front unless it names the file already.
local function naming(event)
  local path = event.uri and path_of(event.uri)
  local is_named = not path or event.message:find(vim.fs.basename(path), 1, true)
  return is_named and event.message or path .. ': ' .. event.message
end

local function add_failure(lines, failure)
  add_text(lines, failure.message, '    ')
  if failure.expected and not failure.message:find('xpected:') then
    add_text(lines, 'Expected: ' .. failure.expected, '    ')
    add_text(lines, 'Actual: ' .. failure.actual, '    ')
  end
  if failure.uri and failure.range then
    add_text(lines, ('at %s:%d'):format(path_of(failure.uri), failure.range.start.line + 1), '    ')
  end
end

local function summary(totals)
  local parts = {}
  for _, status in ipairs(COUNTS) do
    if totals[status] > 0 then
      table.insert(parts, totals[status] .. ' ' .. status)
    end
  end
  if totals.errors > 0 then
    table.insert(parts, totals.errors .. ' outside of tests')
  end
  return #parts > 0 and table.concat(parts, ', ') or 'No test ran'
end

local function add_event(lines, event)
  if event.event == 'output' then
    add_text(lines, event.text, '  ')
  elseif event.event == 'result' then
    local project = event.project and (' (%s)'):format(event.project) or ''
    -- On one line, or a title could pass for another test's verdict.
    local name = (table.concat(event.titles, ' > ') .. project):gsub('%c', ' ')
    add_text(lines, (MARKS[event.status] or '○') .. ' ' .. name)
  elseif event.event == 'error' then
    add_text(lines, '✗ ' .. naming(event))
  elseif event.event == 'notice' or event.event == 'cold' then
    add_text(lines, naming(event))
  elseif event.event == 'end' then
    vim.list_extend(lines, { '', summary(event) })
  end
  for _, failure in ipairs(event.failures or {}) do
    add_failure(lines, failure)
  end
end

local function append(lines, replaces_all)
  ensure_buffer()
  local count = vim.api.nvim_buf_line_count(buffer)
  local followers = vim.tbl_filter(function(window)
    return replaces_all or vim.api.nvim_win_get_cursor(window)[1] == count
  end, vim.fn.win_findbuf(buffer))
  local is_empty = count == 1 and vim.fn.getbufoneline(buffer, 1) == ''
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, (replaces_all or is_empty) and 0 or -1, -1, false, lines)
  local excess = vim.api.nvim_buf_line_count(buffer) - MOST_LINES
  if excess > 0 then
    vim.api.nvim_buf_set_lines(buffer, 0, excess, false, {})
  end
  vim.bo[buffer].modifiable = false
  for _, window in ipairs(followers) do
    vim.api.nvim_win_set_cursor(window, { vim.api.nvim_buf_line_count(buffer), 0 })
  end
end

function M.take(client, batch)
  for run, owner in pairs(open_runs) do
    open_runs[run] = not owner:is_stopped() and owner or nil
  end
  local is_alone = next(open_runs) == nil
  local lines = {}
  for _, event in ipairs(batch.events) do
    add_event(lines, event)
    open_runs[client.id .. batch.runId] = event.event ~= 'end' and client or nil
  end
  append(lines, is_alone)
end

function M.toggle()
  ensure_buffer()
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    window = vim.api.nvim_open_win(buffer, false, { split = 'below', win = -1, height = HEIGHT })
    vim.api.nvim_win_set_cursor(window, { vim.api.nvim_buf_line_count(buffer), 0 })
  elseif vim.fn.winnr('$') > 1 then
    vim.api.nvim_win_close(window, false)
  end
end

return M
