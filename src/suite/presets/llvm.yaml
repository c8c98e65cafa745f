preset: lit
include: ["**/*.ll", "**/*.c", "**/*.test", "**/*.txt", "**/*.s", "**/*.mir", "**/*.yaml", "**/*.spv"]
exclude: ["**/Inputs/**", "**/CMakeLists.txt", "**/README.txt", "**/LICENSE.txt"]
fork: [opt, llc, llvm-mc, llvm-as, llvm-dis]
# In a compiler's output, `sat` is no answer.
opposites: []
overrides:
  # These test FileCheck and `not` themselves, down to the words of their messages.
  - { match: ["FileCheck/**", "tools/not/**"], builtins: false }
