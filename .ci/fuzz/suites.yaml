suites:
  directives: { preset: cvc5 }
  lit: { preset: lit, expansion-limit: 3, substitutions: { "%cc": "cc %s" } }
  lit-shell: { preset: lit, shell: lit }
  expects: { preset: csharp, checks: [{ run: cat %t }] }
