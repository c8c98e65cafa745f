# Any solver that reads SMT-LIB 2. The suite names it as `binary`.
format: directives
include: ["**/*.smt2"]
fork: [cvc4, cvc5, z3]
opposites: [[sat, unsat]]
infer:
  - files: "**/*.smt2"
    pattern: 'set-info\s*:status\s*(sat|unsat)'
    output: $1
    open: { question: '\(\s*check-sat', pattern: 'set-info\s*:status\s*unknown', answers: [sat, unsat, unknown] }
comment: ";"
