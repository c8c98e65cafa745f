preset: cvc4
binary: cvc5
args-from: CVC5_REGRESSION_ARGS
refuse-env:
  RUN_REGRESSION_ARGS: unset it, and choose testers with --tester and --skip-tester

testers:
  base: { not-for: [] }
  unsat-core:
    default: true
    when: { says: [unsat] }
    unless:
      files: "**/*.sy"
      args: [--check-unsat-cores, --no-produce-unsat-cores, --no-check-unsat-cores, --unconstrained-simp]
      contains: [sygus-inference]
  proof:
    default: true
    when: { says: [unsat] }
    unless: { files: "**/*.sy" }
    replace-args: []
    more-args:
      - { version: "=1.2.1", args: [--sat-solver=minisat] }
      - { args: [--check-proofs] }
      - { version: "<1.3", args: [--proof-granularity=theory-rewrite] }
      - { version: ">=1.0.2", args: [--proof-check=lazy] }
  model:
    default: true
    when: { says: [sat, unknown] }
    unless:
      files: "**/*.sy"
      args: [--debug-check-models, --no-debug-check-models, --no-check-models]
    not-for: []
    replace-args: [--debug-check-models]
  synth:
    default: true
    unless: { args: [--check-synth-sol, --no-check-synth-sol, --sygus-rr-synth, --sygus-rr-verify] }
  abduct: { default: true }
  dump:
    unless: { files: "**/*.p" }
    commands:
      - run: "%{command} --parse-only -o raw-benchmark --output-lang=%{language} %{name} > %t"
        exit: any
      - run: "%{command} --parse-only --lang=%{language} %t"
  dsl-proof:
    default: false
    when: { says: [unsat], version: ">=1.0.6, <1.3" }
    unless: { files: "**/*.sy" }
    args: [--check-proofs, --proof-granularity=dsl-rewrite, --proof-check=lazy]

  # These hand the proof to an outside checker. It follows the line `unsat`, from 1.3 in parentheses.
  lfsc:
    default: false
    when: { expects: [unsat] }
    unless: { files: "**/*.sy", features: [safe-mode] }
    more-args:
      - version: "<1.1.2"
        args: [--dump-proofs, --proof-format=lfsc, --proof-granularity=theory-rewrite, --proof-check=lazy]
      - { version: ">=1.1.2", first: true, args: [--dump-proofs] }
      - { version: ">=1.2.1", first: true, args: [--no-dt-share-sel] }
      - version: ">=1.1.2"
        first: true
        args: [--proof-format=lfsc, --proof-granularity=theory-rewrite, --proof-check=lazy]
    commands:
      - { run: "%{command} %{name} | tee %t.out", prints: check }
      - &bare-proof { version: "<1.3", run: "sed 1d %t.out > %t.proof" }
      - &enclosed-proof { version: ">=1.3", run: "sed '1,2d;$d' %t.out > %t.proof" }
      - run: >-
          lfscc %{lfsc-sig-dir}/core_defs.plf %{lfsc-sig-dir}/util_defs.plf %{lfsc-sig-dir}/theory_def.plf
          %{lfsc-sig-dir}/nary_programs.plf %{lfsc-sig-dir}/boolean_programs.plf %{lfsc-sig-dir}/boolean_rules.plf
          %{lfsc-sig-dir}/cnf_rules.plf %{lfsc-sig-dir}/equality_rules.plf %{lfsc-sig-dir}/arith_programs.plf
          %{lfsc-sig-dir}/arith_rules.plf %{lfsc-sig-dir}/strings_programs.plf %{lfsc-sig-dir}/strings_rules.plf
          %{lfsc-sig-dir}/quantifiers_rules.plf %t.proof
        prints: ^success
  alethe:
    default: false
    when: { expects: [unsat], version: ">=1.2.1" }
    unless: { files: "**/*.sy", features: [safe-mode] }
    more-args:
      - { args: [--dump-proofs, --proof-format=alethe] }
      - { version: ">=1.3.4", args: [--proof-granularity=dsl-rewrite, --proof-alethe-testing] }
    skip-when: [{ output: Proof unsupported by Alethe }]
    commands:
      - { run: "%{command} %{name} | tee %t.out", prints: ^unsat }
      - *bare-proof
      - *enclosed-proof
      - version: "<1.3.4"
        run: carcara check --allow-int-real-subtyping --expand-let-bindings --ignore-unknown-rules %t.proof %s
        prints: ^(valid|holey)
      - version: ">=1.3.4"
        run: >-
          carcara check --allow-int-real-subtyping --expand-let-bindings
          --allowed-rules undefined la_mult_sign la_mult_abs_comparison --rare-file %{carcara-rare} %t.proof %s
        prints: ^valid
  cpc:
    default: false
    when: { expects: [unsat], version: ">=1.2" }
    unless: { files: "**/*.sy" }
    more-args:
      - { first: true, args: [--dump-proofs] }
      - { version: "<1.3", first: true, args: [--proof-format=cpc, --proof-granularity=dsl-rewrite] }
      - { first: true, args: [--proof-print-conclusion] }
    commands:
      - { run: "%{command} %{name} | tee %t.out", prints: step|assume }
      - *bare-proof
      - *enclosed-proof
      - run: printf '(include "%%s")' %{cpc-sig-dir}/cpc/Cpc.eo > %t.cpc
      - version: ">=1.3"
        features: [no-safe-mode]
        run: printf '(include "%%s")' %{cpc-sig-dir}/cpc/expert/CpcExpert.eo >> %t.cpc
      - run: cat %t.proof >> %t.cpc
      - { run: "ethos %t.cpc", prints: ^(correct|incomplete) }

substitutions:
  "%{language}": smt2
  # Where cvc5's build looks for them, as seen from test/regress/cli.
  "%{lfsc-sig-dir}": "%{root}/../../../proofs/lfsc/signatures"
  "%{cpc-sig-dir}": "%{root}/../../../proofs/eo"
  "%{carcara-rare}": "%{root}/../../../deps/rare/rewrites.eo"
overrides:
  - { match: "**/*.sy", substitutions: { "%{language}": sygus } }
  - { match: "**/*.p", testers: { base: { more-args: [] } } }

skip-when:
  - { exit: 77 }
  - { output: in safe mode, feature: safe-mode }
  - { output: in stable mode, feature: stable-mode }
