format:
  line_width: 120
lint:
  # C0112 misreads bracket comments, C0113 wants a COMMENT on every target, and C0307 is cmake-format's own
  # indentation. E1120, E1121 and E1126 do not know CMake 3.25's signatures.
  disabled_codes: [C0112, C0113, C0307, E1120, E1121, E1126]
  max_statements: 60
  function_pattern: '[0-9a-z_]+'
  macro_pattern: '[0-9a-z_]+'
  private_var_pattern: '[0-9a-z_]+'
  public_var_pattern: '[0-9A-Za-z_]+'
  local_var_pattern: '[0-9A-Za-z_]+'
  argument_var_pattern: '[0-9a-z_]+'
  max_statement_spacing: 2
