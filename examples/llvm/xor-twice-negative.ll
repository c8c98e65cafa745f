; RUN: opt < %s -passes=instcombine -S | FileCheck %s

; With another operand the second time, both must stay.
define i32 @other_operand(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: @other_operand(
; CHECK-NEXT:    [[ONCE:%.*]] = xor i32 {{%x, %y|%y, %x}}
; CHECK-NEXT:    [[TWICE:%.*]] = xor i32 [[ONCE]], %z
; CHECK-NEXT:    ret i32 [[TWICE]]
  %once = xor i32 %x, %y
  %twice = xor i32 %once, %z
  ret i32 %twice
}
