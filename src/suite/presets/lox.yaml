# The comments of Crafting Interpreters. The suite names its interpreter as `binary`.
format: golden
include: ["**/*.lox"]
exclude: ["**/benchmark/**"]
run: "%{binary} %{args} %{path}"
cwd: .
comment: //
overrides:
  - match:
      - "**/scanning/{identifiers,keywords,numbers,punctuators,strings,whitespace}.lox"
      - "**/expressions/{evaluate,parse}.lox"
    skip: it is for the unfinished interpreter of an early chapter
rules:
  - { pattern: '// nontest', ignore: true }
  - { pattern: '// expect: ?(.*)', stdout: $1 }
  - { pattern: '// (Error.*)', message: { text: $1 }, exit: 65 }
  # After a first error, the book's two interpreters recover differently. These are clox's lines.
  - { pattern: '// \[(?:c )?line (\d+)\] (Error.*)', message: { line: $1, text: $2 }, exit: 65 }
  - { pattern: '// expect runtime error: (.+)', message: { text: $1 }, exit: 70 }
messages:
  patterns:
    - '^.*\[.*line (?<line>\d+)\] (?<text>Error.+)'
    # A runtime error is at the first line that its stack trace names.
    - '\A(?<text>.+)\n(?s:.*?)\[line (?<line>\d+)\](?s:.*)'
