# Three tests of one instcombine fold: (x ^ y) ^ y is x. They need `opt` on PATH, and no lit or FileCheck.
suites:
  instcombine:
    preset: llvm
    include: ["*.ll"]
