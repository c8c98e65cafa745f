# The project's own suite. Level 0 needs only sh; the others are skipped without their solver.
suites:
  tour:
    format: directives
    root: regress
    include: ["regress0/*.sh"]
    binary: sh
    features: [pipes, no-telepathy]
    testers:
      strict: { args: [-u] }

  cvc5:
    preset: cvc5
    root: regress
    optional: true

  z3:
    preset: smtlib
    root: regress
    binary: z3
    exclude: ["*/cvc5/**"]
    optional: true
