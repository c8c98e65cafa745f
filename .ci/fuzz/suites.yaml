features: [a, no-b]
suites:
  directives: { preset: smtlib, binary: solver, testers: { model: { when: { says: [sat] } } } }
  lit: { preset: lit, expansion-limit: 3, substitutions: { "%cc": "cc %s" } }
  lit-shell: { preset: lit, shell: lit }
  expects: { preset: csharp, checks: [{ run: cat %t }] }
