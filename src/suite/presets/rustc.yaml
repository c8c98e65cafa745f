# The layout of rustc's tests/ui. A test must fail to compile, unless a `//@` line says otherwise.
format: golden
include: ["**/*.rs"]
exclude: ["**/auxiliary/**"]
binary: rustc
# Lets a stable compiler take the -Z options.
env: { RUSTC_BOOTSTRAP: "1" }
comment: //
substitutions:
  "%{rustc-ui}": >-
    %{binary} %s --remap-path-prefix %S='$DIR' --color never -Zui-testing -Zdeduplicate-diagnostics=no
    -Zwrite-long-types-to-disk=no -Ztranslate-remapped-path-to-local-path=no -Ccodegen-units=1
    -A internal_features -A incomplete_features -A unused_parens -A unused_braces
  "%{allow-unused}": -A unused -W unused_attributes
compile: "%{rustc-ui} %{allow-unused} --emit metadata --out-dir %T %{args}"
exit: 1
golden-stderr: "%{stem}.stderr"
error-scrubber: >-
  sed -E -e 's#/rustc/[0-9a-f]+/library#$SRC_DIR#' -e 's#(SRC_DIR.+):[0-9]+:[0-9]+#\1:LL:COL#'
  -e 's#[[:space:]]*//~.*##'
rules:
  - { pattern: '^\s*//@\s*check-fail\b' }
  - { pattern: '^\s*//@\s*check-pass\b', exit: 0 }
  - { pattern: '^\s*//@\s*build-pass\b', compile: "%{rustc-ui} %{allow-unused} --out-dir %T %{args}", exit: 0 }
  # It must get as far as code generation, and fail there.
  - pattern: '^\s*//@\s*build-fail\b'
    compile: >-
      %{rustc-ui} %{allow-unused} --emit metadata --out-dir %T %{args} 2> /dev/null &&
      %{rustc-ui} %{allow-unused} --out-dir %T %{args}
  # One command, because STEM.stderr holds what the compiler prints.
  - { pattern: '^\s*//@\s*run-pass\b', compile: "%{rustc-ui} -o %t %{args} && cd %T && %t 2>&1", exit: 0 }
  - { pattern: '^\s*//@\s*edition\s*:\s*(\w+)', args: --edition=$1 }
  - { pattern: '^\s*//@\s*compile-flags\s*:([^{]*)$', args: $1 }
  - { pattern: '^\s*//@\s*ignore-test\b', skip: it has `ignore-test` }
  - { pattern: '^\s*//@\s*ignore-auxiliary\b', ignore: true }
  - { pattern: '^\s*//@\s*reference\s*:' }
  - { pattern: '^\s*//@\s*(\[.*?\]|[\w-]*)', refuse: the rustc preset does not cover `$1` }

  - { pattern: '//(\[[\w,-]+\])~', refuse: 'the rustc preset does not cover revisions, such as `$1`' }
  - pattern: '//~\S*\s*\w+:?(?:\s+|.*\s\[)([a-z]+(?:_[a-z\d]+)+)\]?\s*$'
    refuse: the rustc preset does not cover the names of lints, such as `$1`; write a part of the message
  - pattern: '//~\?\s*(?<kind>ERROR|WARN|error|warn)(?:ING|ing)?\b:?(?<text>.*?)(?:\[(?<code>E\d+)\])?\s*$'
    message: { line: 0, kind: $kind, contains: $text, regex: $code }
  - pattern: '//~(?<line>\||\^+|v+|)\s*(?<kind>ERROR|WARN|error|warn)(?:ING|ing)?\b:?(?<text>.*?)(?:\[(?<code>E\d+)\])?\s*$'
    message: { line: $line, kind: $kind, contains: $text, regex: $code }
  - { pattern: '//~[?|^v]*\s*(\w*)', refuse: 'the rustc preset covers `ERROR` and `WARN`, but not `$1`' }
messages:
  ignore:
    - '^error: aborting due to '
    - '^warning: \d+ warnings? emitted'
    - '^(For more information about|Some errors have detailed explanations)'
  patterns:
    - '^ += (?<kind>warning): (?<text>.*)'
    # The source lines, notes and help that follow are left to STEM.stderr.
    - '^(?<kind>error|warning)(?<text>(?:\[\w+\])?: .*(?:\n {7,}.*)*)(?:\n +--> (?<file>.+):(?<line>\d+):\d+$)?(?:\n.+)*'
