# What every suite starts from.
timeout: 10m
output-limit: 256MiB
typos: error
builtins: true
pipefail: true
opposites: [[sat, unsat]]
gives-up: [unknown, timeout]
rejections: ["(error "]
reducers:
  # We limit the time of each candidate. ddSMT's own limit would give up on one that is still running.
  - { files: "**/*.smt2", run: "ddsmt --timeout 86400 -j %{jobs} %{input} %{output} %{check}" }
  - { files: "**/*.ll", run: "llvm-reduce -j %{jobs} --test %{check} -o %{output} %{input}" }
  - files: "**/*.mlir"
    run: "mlir-reduce '--reduction-tree=traversal-mode=0 test=%{inverted-check}' -o %{output} %{input}"
  - { files: "**/*.{c,cc,cpp,cxx,i,ii}", run: "cvise --n %{jobs} --timeout 86400 %{check} %{name}" }
crash-signs:
  - '^==\d+==\s*(ERROR|WARNING): \w+Sanitizer'
  - '^(WARNING|SUMMARY): \w+Sanitizer: '
  - '(:\d+:\d+|<unknown>): runtime error: (signed integer overflow|unsigned integer overflow|division |shift |left shift |negation of |index -?\d+ out of bounds for type|load of |store to |member (access|call) |reference binding |null pointer |applying |pointer index |execution reached |variable length |implicit conversion |downcast |call to function |passing zero |\S+ is outside the range )'
  - ': Assertion [`''].*'' failed\.$'  # glibc
  - '^Assertion failed: .*\(.*\d+\)$'  # musl
  - '^Assertion failed: \(.*\), function '  # BSD and macOS
  - '^terminate called (after throwing|without an active)'
  - '^thread ''.*''( \(\d+\))? panicked at '
  - '^\s*(\[ERROR\] FATAL )?(?i:unhandled exception)[:.]'  # .NET and Mono
  - '(: |^)internal compiler error: '
  - '^PLEASE submit a bug report to '  # LLVM
utilities: [
  awk, basename, cat, chmod, cmp, cp, cut, diff, dirname, echo, egrep, env, FileCheck, filecheck,
  find, grep, head, ln, ls, mkdir, mv, od, printf, rm, rmdir, sed, sleep, sort, split-file, tail,
  tee, test, touch, tr, uniq, wc, xargs ]
