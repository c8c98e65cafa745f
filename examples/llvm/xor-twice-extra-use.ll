; RUN: opt < %s -passes=instcombine -S | FileCheck %s --implicit-check-not='= xor'

declare void @use(<2 x i1>)

; The fold also holds for vectors of single bits, and when the first xor has to stay for another user.
define <2 x i1> @extra_use(<2 x i1> %x, <2 x i1> %y) {
; CHECK-LABEL: @extra_use(
; CHECK-NEXT:    [[ONCE:%.*]] = xor <2 x i1>
; CHECK-NEXT:    call void @use(<2 x i1> [[ONCE]])
; CHECK-NEXT:    ret <2 x i1> %x
  %once = xor <2 x i1> %x, %y
  call void @use(<2 x i1> %once)
  %twice = xor <2 x i1> %y, %once
  ret <2 x i1> %twice
}
