# What every suite starts from.
timeout: 10m
output-limit: 256MiB
typos: error
builtins: true
pipefail: true
shell: bash
utilities: [
  awk, basename, cat, chmod, cmp, cp, cut, diff, dirname, echo, egrep, env, FileCheck, find, grep,
  head, ln, ls, mkdir, mv, od, printf, rm, rmdir, sed, sleep, sort, split-file, tail, tee, test,
  touch, tr, uniq, wc, xargs ]
