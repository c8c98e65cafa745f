# Needs gcc 11 or later.
suites:
  gcc: { preset: dejagnu }
