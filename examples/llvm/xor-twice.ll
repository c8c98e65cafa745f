; RUN: opt < %s -passes=instcombine -S | FileCheck %s

; The second xor undoes the first.
define i32 @same_operand(i32 %x, i32 %y) {
; CHECK-LABEL: @same_operand(
; CHECK-NEXT:    ret i32 %x
  %once = xor i32 %x, %y
  %twice = xor i32 %once, %y
  ret i32 %twice
}
