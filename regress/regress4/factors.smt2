; 62,615,533 is 7,907 times 7,919.
; EXPECT: sat
(set-logic QF_BV)
(declare-const p (_ BitVec 13))
(declare-const q (_ BitVec 13))
(assert (= (bvmul ((_ zero_extend 13) p) ((_ zero_extend 13) q)) (_ bv62615533 26)))
(check-sat)
