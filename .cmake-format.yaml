format:
  line_width: 120
lint:
  # C0113: missing COMMENT. C0307: cmake-format's own indentation.
  disabled_codes: [C0113, C0307]
  function_pattern: '[0-9a-z_]+'
  macro_pattern: '[0-9a-z_]+'
  private_var_pattern: '[0-9a-z_]+'
  public_var_pattern: '[0-9A-Za-z_]+'
  local_var_pattern: '[0-9A-Za-z_]+'
  argument_var_pattern: '[0-9a-z_]+'
  max_statement_spacing: 2
