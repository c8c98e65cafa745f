# Needs rustc. After an upgrade that rewords a message, `regress bless` rewrites the .stderr files.
suites:
  rustc: { preset: rustc }
