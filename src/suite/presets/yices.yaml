# The layout of Yices 2's tests/regress. The `binary` is the front end for SMT-LIB 2.
format: golden
include: ["**/*.smt2", "**/*.smt", "**/*.ys"]
binary: yices_smt2
run: "%{binary} %{args} %{path} 2>&1"
cwd: .
args-file: "%s.options"
golden: "%s.gold"
whitespace: ignore
comment: ";"
overrides:
  # The other front ends lie beside it, and differ in the end of their names.
  - { match: "**/*.ys", run: 'words=(%{command}); "${words[@]/%%[-_]smt2/}" %{path} 2>&1' }
  - { match: "**/*.smt", run: 'words=(%{command}); "${words[@]/%%_smt2/_smtcomp}" %{path} 2>&1' }
  - match: "**/both/**/*.smt2"
    testers: { mcsat: { args: [--mcsat] }, dpllt: { args: [--dpllt] } }
