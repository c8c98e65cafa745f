; Three exclusive ors swap two words.
; EXPECT: unsat
(set-logic QF_BV)
(declare-const a (_ BitVec 32))
(declare-const b (_ BitVec 32))
(define-fun mixed () (_ BitVec 32) (bvxor a b))
(define-fun new-b () (_ BitVec 32) (bvxor mixed b))
(define-fun new-a () (_ BitVec 32) (bvxor mixed new-b))
(assert (not (and (= new-a b) (= new-b a))))
(check-sat)
