; An assertion ends with its scope.
(declare-const p Bool)
(assert p)
(push)
(assert (not p))
(check-sat)
(pop)
(check-sat)
