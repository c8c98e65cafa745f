; Six pigeons do not fit into five holes.
; EXPECT: unsat
(set-logic QF_LIA)
(declare-const a Int)
(declare-const b Int)
(declare-const c Int)
(declare-const d Int)
(declare-const e Int)
(declare-const f Int)
(assert (and (<= 1 a 5) (<= 1 b 5) (<= 1 c 5) (<= 1 d 5) (<= 1 e 5) (<= 1 f 5)))
(assert (distinct a b c d e f))
(check-sat)
