# Needs mcs, mono and monodis (Debian: mono-mcs, mono-utils).
suites:
  csharp:
    preset: csharp
    # Every test runs once under each of these.
    testers:
      debug: { args: [-optimize-] }
      release: { args: [-optimize+] }
    # Each applies to the tests that have such lines, or such a file.
    checks:
      - { run: monodis %t.exe, prefix: IL }
      - { run: cat %T/documentation.xml, golden: "%{stem}.xml" }
    compile: mcs -out:%t.exe -doc:%T/documentation.xml -nowarn:1591 %{name}
