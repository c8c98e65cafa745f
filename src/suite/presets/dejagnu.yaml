# DejaGnu's `dg-` directives, as GCC's gcc.dg uses them.
format: golden
include: ["**/*.c"]
binary: gcc
env: { LC_ALL: C, LANG: C, GCC_COLORS: "" }
default-args: [-ansi, -pedantic-errors]
substitutions:
  "%{dg-compile}": "%{binary} %{name} -fdiagnostics-plain-output %{args}"
compile: "%{dg-compile} -S -o %t.s"
rules:
  - { pattern: '\{\s+dg-do\s+compile\s+\}' }
  - { pattern: '\{\s+dg-do\s+preprocess\s+\}', compile: "%{dg-compile} -E -o %t.i" }
  - { pattern: '\{\s+dg-do\s+assemble\s+\}', compile: "%{dg-compile} -c -o %t.o" }
  - { pattern: '\{\s+dg-do\s+link\s+\}', compile: "%{dg-compile} -lm -o %t" }
  - { pattern: '\{\s+dg-do\s+run\s+\}', compile: "%{dg-compile} -lm -o %t", run: "cd %T && %t" }
  - pattern: '\{\s+dg-options\s+(?:"([^"$\[]*)"|\{([^{}]*)\}|([^\s"{$\[]+))\s+\}'
    args: $1$2$3
    replaces-default-args: true
  - { pattern: '\{\s+dg-additional-options\s+(?:"([^"$\[]*)"|\{([^{}]*)\}|([^\s"{$\[]+))\s+\}', args: $1$2$3 }

  - pattern: '\{\s+(dg-[-a-z]+)\s.*?\{\s*((?:target|xfail)\s+(?:[^*\s]|\*[^-]|\*-[^*]|\*-\*-[^*]|\*-\*-\*\s*[^\s}])[^}]*?|xfail\s[^}]*?)\s*\}'
    refuse: the dejagnu preset does not cover the selector `$2` of `$1`

  # The words are a pattern, a comment, the selector of all targets and a line. All but the first
  # may be left out. A pattern may start with a column.
  - pattern: '\{\s+dg-error\s+"(?:(?<column>\d+):)?(?<pattern>(?:[^"\\]|\\.)*)"(?:\s+(?:"(?:[^"\\]|\\.)*"|\{[^{}]*\}|[^\s{}"]+)(?:\s+\{\s*target\s+\*-\*-\*\s*\}(?:\s+(?<line>[-+.\d]+))?)?)?\s+\}[^}]*$'
    unescape: true
    message: { line: $line, regex: '$column: error: .*$pattern' }
    exit: 1
  - pattern: '\{\s+dg-error\s+(?:\{(?<braced>[^{}]*)\}|(?<word>[^\s"{\\]+))(?:\s+(?:"(?:[^"\\]|\\.)*"|\{[^{}]*\}|[^\s{}"]+)(?:\s+\{\s*target\s+\*-\*-\*\s*\}(?:\s+(?<line>[-+.\d]+))?)?)?\s+\}[^}]*$'
    message: { line: $line, regex: 'error: .*$braced$word' }
    exit: 1
  - pattern: '\{\s+dg-(?:(?<kind>warning)|message)\s+"(?:(?<column>\d+):)?(?<pattern>(?:[^"\\]|\\.)*)"(?:\s+(?:"(?:[^"\\]|\\.)*"|\{[^{}]*\}|[^\s{}"]+)(?:\s+\{\s*target\s+\*-\*-\*\s*\}(?:\s+(?<line>[-+.\d]+))?)?)?\s+\}[^}]*$'
    unescape: true
    message: { line: $line, regex: '$column: $kind.*$pattern' }
  - pattern: '\{\s+dg-(?:(?<kind>warning)|message)\s+(?:\{(?<braced>[^{}]*)\}|(?<word>[^\s"{\\]+))(?:\s+(?:"(?:[^"\\]|\\.)*"|\{[^{}]*\}|[^\s{}"]+)(?:\s+\{\s*target\s+\*-\*-\*\s*\}(?:\s+(?<line>[-+.\d]+))?)?)?\s+\}[^}]*$'
    message: { line: $line, regex: '$kind.*$braced$word' }
  - pattern: '\{\s+dg-bogus\s+"(?<pattern>(?:[^"\\]|\\.)*)"(?:\s+(?:"(?:[^"\\]|\\.)*"|\{[^{}]*\}|[^\s{}"]+)(?:\s+\{\s*target\s+\*-\*-\*\s*\}(?:\s+(?<line>[-+.\d]+))?)?)?\s+\}[^}]*$'
    unescape: true
    message: { line: $line, regex: $pattern, forbidden: true }

  - pattern: '\{\s+(dg-(?:do|options|additional-options|error|warning|message|bogus))\s.*\s\}'
    refuse: the dejagnu preset does not cover this form of `$1`
  - { pattern: '\{\s+(dg-[-a-z]+)\s.*\s\}', refuse: the dejagnu preset does not cover `$1` }
  - { pattern: '\{\s*(dg-[-a-z]+)', refuse: 'DejaGnu overlooks this `$1`; write it on one line, with a blank inside each brace' }
messages:
  optional: [note]
  ignore:
    - '(^|: )(In (static member |lambda )?(function|member|method|(copy )?constructor|destructor|instantiation|substitution)|At (top level|global scope):)'
    - '^(In file)? +(included |inlined )?from '
    - ':   ((recursively )?required |in .constexpr. expansion |in requirements )'
    - ': error: ld returned '
    - ': warning: .*requires executable stack'
    - ': Assembler messages:'
  patterns:
    - '^(?<file>[^:\n]+)(?::(?<line>\d+))?(?<text>(?::\d+)?: (?<kind>[a-z, ]+): .*)'
    - '^(?<file>[^:\n]+)(?::(?<line>\d+))?(?<text>:.*)'
