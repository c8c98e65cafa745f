# The layout of Z3Prover/z3test's regressions.
format: golden
include: ["**/*.smt2"]
binary: z3
fork: [z3]
run: "%{binary} model_validate=true %{args} %{name} 2>&1"
golden: "%{stem}.expected.out"
exit: [0, 1, 105]
comment: ";"
