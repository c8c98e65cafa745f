preset: cvc4
binary: cvc5
args-from: CVC5_REGRESSION_ARGS

testers:
  unsat-core: { default: true }
  proof: { default: true, args: [--proof-granularity=theory-rewrite, --proof-check=lazy] }
  model: { default: true }
  synth: { default: true }
  abduct: { default: true }
  dump:
    unless: { files: "**/*.p" }
    commands:
      - run: "%{command} --parse-only -o raw-benchmark --output-lang=%{language} %{name} > %t"
        exit: any
      - run: "%{command} --parse-only --lang=%{language} %t"

substitutions: { "%{language}": smt2 }
overrides:
  - { match: "**/*.sy", substitutions: { "%{language}": sygus } }

skip-when:
  - { exit: 77 }
  - { output: in safe mode, feature: safe-mode }
  - { output: in stable mode, feature: stable-mode }
