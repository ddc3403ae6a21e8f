-- Edits a pack with the commands that a Neovim user calls. Run it through test.sh.
local TIMEOUT_MS = 30000

local WORDS = {
  "// A day of the tide.",
  "PATTERN Day",
  '  "netday" = weekday(1)',
}
local MAIN = {
  'RULENAME="day",',
  '  EXTRACTION="(🎻é )?%Day",',
  '  NORM_VALUE="Day + 0 * week",',
  '  EXAMPLE="on [Netday]" = 2022-05-16',
}

local function wait_until(description, predicate)
  assert(vim.wait(TIMEOUT_MS, predicate, 10), "timeout while waiting for " .. description)
end

local function assert_equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual)))
end

local function get_lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true)
end

local function set_lines(lines)
  vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
end

local function replace_in_lines(lines, old, new)
  return vim.split(table.concat(lines, "\n"):gsub(vim.pesc(old), new), "\n", { plain = true })
end

local function move_cursor_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text, "ce") > 0, "the buffer does not contain " .. text)
end

local function open_file(path)
  vim.cmd.drop(path)
  wait_until("a client to attach to " .. path, function()
    return #vim.lsp.get_clients({ bufnr = 0 }) == 1
  end)
end

local function wait_for_diagnostics(count)
  wait_until(count .. " diagnostics", function()
    return #vim.diagnostic.get(0) == count
  end)
  return vim.diagnostic.get(0)
end

local function wait_for_hint(label)
  wait_until("the inlay hint " .. label, function()
    local hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
    return hint ~= nil and hint.inlay_hint.label == label
  end)
end

local tests = {}
local function add_test(name, run)
  table.insert(tests, { name = name, run = run })
end

add_test("diagnostics and quick fixes", function()
  set_lines(replace_in_lines(MAIN, "%Day", "%%Dya"))
  -- The second is for the capture Day in NORM_VALUE.
  local diagnostic = wait_for_diagnostics(2)[1]
  assert_equal(diagnostic.code, "E004 unknown_name")
  assert_equal(get_lines()[diagnostic.lnum + 1]:sub(diagnostic.col + 1, diagnostic.end_col), "%Dya")
  move_cursor_to("%Dya")
  vim.lsp.buf.code_action({ apply = true })
  wait_for_diagnostics(0)
  assert_equal(get_lines(), MAIN)
end)

add_test("inlay hints", function()
  wait_for_hint("✓")
  set_lines(replace_in_lines(MAIN, "05-16", "05-17"))
  wait_for_hint("✗ fails")
end)

add_test("completion", function()
  -- Insert mode must last until the response arrives, so a timer ends it.
  local timer = assert(vim.uv.new_timer())
  local deadline = vim.uv.now() + TIMEOUT_MS
  timer:start(10, 10, vim.schedule_wrap(function()
    if not timer:is_closing() and (get_lines()[2] == '  EXTRACTION="é %Day' or vim.uv.now() > deadline) then
      timer:close()
      vim.api.nvim_input("<Esc>")
    end
  end))
  set_lines({ MAIN[1], '  EXTRACTION="é %D' })
  vim.api.nvim_feedkeys(vim.keycode("GA<C-x><C-o>"), "x!", false)
  assert_equal(get_lines()[2], '  EXTRACTION="é %Day')
end)

add_test("hover", function()
  move_cursor_to("%Da")
  vim.cmd.normal("K")
  wait_until("the hover window", function()
    return vim.b.lsp_floating_preview ~= nil
  end)
  local lines = get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
  assert_equal(lines, { "A day of the tide.", '"netday" = in some week, weekday 1' })
  vim.api.nvim_win_close(vim.b.lsp_floating_preview, true)
end)

add_test("definition", function()
  move_cursor_to("%Da")
  vim.lsp.buf.definition()
  wait_until("words.rules to open", function()
    return vim.fn.expand("%:t") == "words.rules"
  end)
  assert_equal(vim.api.nvim_win_get_cursor(0), { 2, 8 })
  open_file("pack/words.rules")
  -- Two servers would not see each other's unsaved text.
  assert_equal(#vim.lsp.get_clients(), 1)
end)

add_test("formatting", function()
  set_lines({ table.concat(replace_in_lines(MAIN, " * ", "*"), " ") })
  vim.lsp.buf.format({ timeout_ms = TIMEOUT_MS })
  assert_equal(get_lines(), MAIN)
end)

add_test("semantic tokens", function()
  move_cursor_to("%Da")
  wait_until("a semantic token of type class", function()
    local token = (vim.lsp.semantic_tokens.get_at_pos() or {})[1]
    return token ~= nil and token.type == "class"
  end)
end)

add_test("rename", function()
  move_cursor_to("%Da")
  vim.lsp.buf.rename("Tide")
  wait_until("the rename", function()
    return not vim.deep_equal(get_lines(), MAIN)
  end)
  assert_equal(get_lines(), replace_in_lines(MAIN, "Day", "Tide"))
  assert_equal(get_lines(vim.fn.bufnr("words.rules")), replace_in_lines(WORDS, "Day", "Tide"))
  -- The example can pass only if the server has the unsaved text of both files.
  set_lines(replace_in_lines(get_lines(), "05-16", "05-17"))
  wait_until("the example to fail", function()
    local diagnostics = vim.diagnostic.get(0)
    return #diagnostics == 1 and diagnostics[1].code == "E015 failed_example"
  end)
end)

local function run_tests()
  vim.fn.mkdir("pack")
  vim.fn.writefile(WORDS, "pack/words.rules")
  vim.fn.writefile(MAIN, "pack/main.rules")
  local failure_count = 0
  for _, test in ipairs(tests) do
    local passed, message = pcall(function()
      open_file("pack/main.rules")
      set_lines(MAIN)
      wait_for_diagnostics(0)
      test.run()
    end)
    io.stdout:write(passed and ("ok %s\n"):format(test.name) or ("FAILED %s: %s\n"):format(test.name, message))
    failure_count = failure_count + (passed and 0 or 1)
  end
  vim.cmd.cquit({ count = failure_count, bang = true })
end

vim.schedule(run_tests)
