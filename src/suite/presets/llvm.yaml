preset: lit
include: ["**/*.ll", "**/*.c", "**/*.test", "**/*.txt", "**/*.s", "**/*.mir", "**/*.yaml", "**/*.spv"]
exclude: ["**/Inputs/**", "**/CMakeLists.txt", "**/README.txt", "**/LICENSE.txt"]
# A link counts as the program behind it: `lld` covers ld.lld, and `llvm-readobj` llvm-readelf.
fork: [
  c-index-test, clang, clang-check, clang-scan-deps, dsymutil, llc, lld, lli, llvm-ar, llvm-as,
  llvm-bcanalyzer, llvm-cov, llvm-cxxfilt, llvm-diff, llvm-dis, llvm-dwarfdump, llvm-dwarfutil,
  llvm-dwp, llvm-extract, llvm-ifs, llvm-jitlink, llvm-libtool-darwin, llvm-link, llvm-lipo,
  llvm-lto, llvm-lto2, llvm-mc, llvm-mca, llvm-nm, llvm-objcopy, llvm-objdump, llvm-pdbutil,
  llvm-profdata, llvm-profgen, llvm-rc, llvm-readobj, llvm-reduce, llvm-rtdyld, llvm-size,
  llvm-split, llvm-strings, llvm-symbolizer, llvm-tblgen, llvm-xray, mlir-opt, mlir-pdll,
  mlir-tblgen, mlir-translate, obj2yaml, opt, split-file, verify-uselistorder, yaml2obj ]
overrides:
  # These test FileCheck and `not` themselves, down to the words of their messages.
  - { match: ["FileCheck/**", "tools/not/**"], builtins: false }
