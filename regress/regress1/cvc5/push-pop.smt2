; COMMAND-LINE: --incremental
(set-logic QF_LRA)
(declare-const x Real)
(assert (> x 0.0))
(push 1)
(assert (< x 0.0))
; EXPECT: unsat
(check-sat)
(pop 1)
; EXPECT: sat
(check-sat)
