; The equations have one solution, so every solver must print the same value.
; EXPECT: sat
; EXPECT: ((x 7))
(set-option :produce-models true)
(set-logic QF_LIA)
(declare-const x Int)
(declare-const y Int)
(assert (= (+ x y) 10))
(assert (= (- x y) 4))
(check-sat)
(get-value (x))
