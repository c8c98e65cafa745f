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
  - match: "**/*.p"
    testers:
      base: { more-args: [{ version: ">=1.6, <1.8", first: true, args: [--finite-model-find] }] }

feature-probe:
  args: [--show-config]
  present: '^[ \t]*([^:\n]*?)[ \t]*:[ \t]*yes[ \t]*$'
  absent: '^[ \t]*([^:\n]*?)[ \t]*:[ \t]*no[ \t]*$'
  version: '^version[ \t]*:[ \t]*(\S+)'

testers:
  base:
    not-for: &unsupported
      - { features: [no-proof], args: [--check-unsat-cores] }
      - { features: [no-proof], contains: [(get-unsat-core), (get-unsat-assumptions)] }
  unsat-core:
    default: false
    when: { expects: [unsat, valid] }
    unless:
      files: "**/*.sy"
      features: [no-proof]
      args: [--check-unsat-cores, --no-check-unsat-cores, --incremental, --unconstrained-simp]
    args: [--check-unsat-cores]
  proof:
    default: false
    when:
      expects: [unsat, valid]
      # The logics in which 1.8 checks proofs.
      contains: [
        QF_A), QF_ABV), QF_ABVLRA), QF_ALRA), QF_AUF), QF_AUFBVLRA), QF_AUFLRA), QF_BV), QF_LRA),
        QF_UF), QF_UFBV), QF_UFBVLRA), QF_UFLRA) ]
    unless:
      files: "**/*.sy"
      features: [no-lfsc]
      args: [--check-proofs, --no-check-proofs, --incremental, --unconstrained-simp]
    args: [--check-proofs]
    also-disables: [lfsc, alethe, cpc, alf, dsl-proof]
  model:
    default: false
    when: { expects: [sat, invalid, unknown] }
    unless: { args: [--debug-check-models, --no-debug-check-models, --no-check-models] }
    not-for: *unsupported
    more-args:
      - { version: "<1.8", args: [--check-models] }
      - { version: ">=1.8", args: [--debug-check-models] }
  synth:
    default: false
    when: { files: "**/*.sy" }
    unless: { args: [--check-synth-sol, --no-check-synth-sol, --sygus-rr, --sygus-rr-synth, --sygus-rr-verify] }
    args: [--check-synth-sol]
  abduct:
    default: false
    when: { contains: [get-abduct] }
    unless: { files: "**/*.sy", args: [--check-abducts, --no-check-abducts] }
    args: [--check-abducts]
