-- A sign beside each test with its verdict in the server's record. Signs are extmarks, so they move
-- with edits.
local M = {}

local namespace = vim.api.nvim_create_namespace('jtr')

-- Where tests share a line, the highest priority shows. Diagnostics have 10 and up.
local KINDS = {
  skipped = { group = 'JtrSkipped', link = 'Comment', priority = 20 },
  passed = { group = 'JtrPassed', link = 'DiagnosticOk', priority = 21 },
  failed = { group = 'JtrFailed', link = 'DiagnosticError', priority = 22 },
  running = { group = 'JtrRunning', link = 'DiagnosticInfo', priority = 23 },
}
local KIND_OF_STATUS = { passed = 'passed', failed = 'failed', errored = 'failed' }

local texts = {}
--- By path. `verdicts` are as the server sent them. By test, `running` has the events of those that
--- have started, and `cancelled` the duration of the verdict that a cancelled run did not renew.
local files = {}

local function file_of(uri)
  local path = vim.uri_to_fname(uri)
  files[path] = files[path] or { path = path, verdicts = {}, running = {}, cancelled = {} }
  return files[path]
end

local function key_of(test)
  return test.id .. '\n' .. (test.project or '')
end

local function loaded_buffer(path)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.api.nvim_buf_get_name(buffer) == path then
      return buffer
    end
  end
end

local function add_lines(lines, nodes)
  for _, node in ipairs(nodes or {}) do
    lines[node.id] = (node.rowRange or node.range).start.line
    add_lines(lines, node.children)
  end
  return lines
end

local function draw(buffer, file, lines)
  local function place(test, kind)
    local line = lines[test.id] or test.range and test.range.start.line
    if line and line < vim.api.nvim_buf_line_count(buffer) then
      vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, {
        sign_text = texts[kind],
        sign_hl_group = test.stale and 'JtrStale' or KINDS[kind].group,
        priority = KINDS[kind].priority,
        invalidate = true,
      })
    end
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for key, verdict in pairs(file.verdicts) do
    local kind = KIND_OF_STATUS[verdict.status] or 'skipped'
    local is_unfinished = kind == 'passed' and file.cancelled[key] == verdict.durationMs
    if not file.running[key] then
      place(verdict, is_unfinished and 'skipped' or kind)
    end
  end
  for _, test in pairs(file.running) do
    place(test, 'running')
  end
end

--- A verdict has the line on which its test ran. The tree has the present one, also before a save.
local function refresh(client, file)
  local buffer = loaded_buffer(file.path)
  if not buffer or file.asked == client.id then
    return
  end
  local tick = vim.api.nvim_buf_get_changedtick(buffer)
  file.asked = client.id
  client:request('jtr/file', { uri = vim.uri_from_bufnr(buffer) }, function(_, listed)
    file.asked = nil
    if vim.api.nvim_buf_is_loaded(buffer) and vim.api.nvim_buf_get_changedtick(buffer) == tick then
      draw(buffer, file, add_lines({}, listed and listed.tests))
    else
      refresh(client, file)
    end
  end, buffer)
end

function M.take_verdicts(client, change)
  local function replace(uri, tests)
    local file = file_of(uri)
    file.verdicts = {}
    for _, verdict in ipairs(tests) do
      file.verdicts[key_of(verdict)] = verdict
    end
    refresh(client, file)
  end
  for _, uri in ipairs(change.removed) do
    replace(uri, {})
  end
  for _, changed in ipairs(change.changed) do
    replace(changed.uri, changed.tests)
  end
end

function M.take_events(client, batch)
  for _, event in ipairs(batch.events) do
    if event.event == 'started' or event.event == 'result' then
      local file, key = file_of(event.uri), key_of(event)
      file.running[key] = event.event == 'started' and event or nil
      file.cancelled[key] = event.status == 'cancelled'
          and vim.tbl_get(file.verdicts, key, 'durationMs')
        or nil
      refresh(client, file)
    end
  end
end

function M.attach(client, buffer)
  local file = files[vim.api.nvim_buf_get_name(buffer)]
  if file then
    refresh(client, file)
  end
end

--- The tests of a server that has ended are no longer running.
function M.forget_running()
  for _, file in pairs(files) do
    file.running = {}
  end
end

--- A file's signs come back when its verdicts next change.
function M.clear()
  for path, file in pairs(files) do
    file.verdicts = {}
    local buffer = loaded_buffer(path)
    if buffer then
      vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
    end
  end
end

function M.setup(sign_texts)
  texts = sign_texts
  for _, kind in pairs(KINDS) do
    vim.api.nvim_set_hl(0, kind.group, { link = kind.link, default = true })
  end
  vim.api.nvim_set_hl(0, 'JtrStale', { link = 'NonText', default = true })
  vim.api.nvim_create_autocmd('BufReadPost', {
    group = vim.api.nvim_create_augroup('jtr.signs', {}),
    callback = vim.schedule_wrap(function(event)
      for _, client in ipairs(vim.lsp.get_clients({ name = 'jtr', bufnr = event.buf })) do
        M.attach(client, event.buf)
      end
    end),
  })
end

return M
