preset: smtlib
binary: cvc4
fork: [cvc4, cvc5]
include: ["**/*.smt", "**/*.smt2", "**/*.cvc", "**/*.sy", "**/*.p"]
find-list: [CMakeLists.txt, Makefile.tests]
args-from: CVC4_REGRESSION_ARGS

infer:
  - files: "**/*.smt2"
    pattern: 'set-info\s*:status\s*(sat|unsat)'
    output: $1
    open: { question: '\(\s*check-sat', pattern: 'set-info\s*:status\s*unknown', answers: [sat, unsat, unknown] }
  - { files: "**/*.smt", pattern: ':status\s*(sat|unsat)', output: $1 }
  - files: "**/*.p"
    pattern: '% Status\s*:\s*(Theorem|Unsatisfiable|CounterSatisfiable|Satisfiable)'
    output: "% SZS status $1 for %{stem}"
opposites:
  - [sat, unsat]
  - [valid, invalid]
  - [entailed, not_entailed]
  - [Satisfiable, Unsatisfiable]
  - [Theorem, CounterSatisfiable]
overrides:
  - { match: ["**/*.cvc", "**/*.p"], comment: "%" }

feature-probe:
  args: [--show-config]
  present: '^[ \t]*([^:\n]*?)[ \t]*:[ \t]*yes[ \t]*$'
  absent: '^[ \t]*([^:\n]*?)[ \t]*:[ \t]*no[ \t]*$'

testers:
  unsat-core:
    default: false
    when: { says: [unsat] }
    unless:
      files: "**/*.sy"
      args: [--check-unsat-cores, --no-produce-unsat-cores, --no-check-unsat-cores, --unconstrained-simp]
      contains: [sygus-inference]
    args: [--check-unsat-cores]
  proof:
    default: false
    when: { says: [unsat] }
    unless: { files: "**/*.sy" }
    args: [--check-proofs]
    # These need an outside checker, so a team that has one defines them.
    also-disables: [lfsc, alethe, cpc, alf, dsl-proof]
  model:
    default: false
    when: { says: [sat, unknown] }
    unless:
      files: "**/*.sy"
      args: [--debug-check-models, --no-debug-check-models, --no-check-models]
    args: [--debug-check-models]
  synth:
    default: false
    when: { files: "**/*.sy" }
    unless: { args: [--check-synth-sol, --no-check-synth-sol, --sygus-rr-synth, --sygus-rr-verify] }
    args: [--check-synth-sol]
  abduct:
    default: false
    when: { contains: [get-abduct] }
    unless: { files: "**/*.sy", args: [--check-abducts, --no-check-abducts] }
    args: [--check-abducts]
