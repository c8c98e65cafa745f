; With no EXPECT line, the answer is the one that the benchmark states.
(set-logic QF_LIA)
(set-info :status unsat)
(declare-const x Int)
(assert (= (* 2 x) 7))
(check-sat)
