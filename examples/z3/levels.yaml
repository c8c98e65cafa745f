# Needs z3.
suites:
  z3: { preset: z3 }
