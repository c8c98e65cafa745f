# How `regress init` chooses a preset for the tests of a format. The first that fits is taken.
- { preset: lox, format: golden, files: "**/*.lox", binaries: [clox, jlox] }
- { preset: yices, format: golden, files: "**/*.ys", binaries: [yices_smt2, yices-smt2] }
- { preset: cvc4, format: directives, files: ["**/*.cvc", "**/*.smt"], marked-by: ":status", binaries: [cvc4] }
- { preset: cvc5, format: directives, files: ["**/*.sy", "**/regress[0-9]/**/*.{smt2,p}"], binaries: [cvc5] }
- { preset: smtlib, format: directives, files: "**/*.smt2", marked-by: ":status", binaries: [z3, cvc5, cvc4, yices-smt2] }
- { preset: llvm, format: lit, files: ["**/*.ll", "**/*.mir"] }
- { preset: lit, format: lit, files: "**/*" }
- { preset: csharp, format: expects, files: "**/*.cs" }
