# Needs a C compiler called cc.
suites:
  # Programs 0000 to 0999 must be accepted, and 1000 to 1999 rejected. A crash is neither.
  front-end:
    format: golden
    root: accepted-or-rejected
    include: ["*.c"]
    run: cc -fsyntax-only %{name}
    overrides:
      - { match: "1???.c", exit: nonzero }

  # Each program must print its .expected file, at every optimisation level.
  programs:
    format: golden
    root: programs
    include: ["*.c"]
    compile: cc %{name} -o %t
    run: "%t"
    golden: "%s.expected"
    testers:
      O0: { args: [-O0] }
      O2: { args: [-O2] }
