; The position in the message differs from version to version.
; REQUIRES: no-competition
; DISABLE-TESTER: dump
; SCRUBBER: grep -o "not declared"
; EXPECT: not declared
; EXIT: 1
(set-logic QF_UF)
(assert p)
