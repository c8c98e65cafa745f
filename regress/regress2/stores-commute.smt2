; Stores to different indexes can be made in either order.
; EXPECT: unsat
(set-logic QF_ALIA)
(declare-const memory (Array Int Int))
(declare-const i Int)
(declare-const j Int)
(assert (< i j))
(assert (distinct (store (store memory i 1) j 2) (store (store memory j 2) i 1)))
(check-sat)
