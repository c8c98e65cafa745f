# The words with which comments in tests commonly state something, for `regress init`. The first
# entry that fits a comment counts.
#
#   word     what follows the comment leader, in any letter case
#   value    what follows the word
#   effects  the rest of the rule that `init` writes
#   trust    `always`: one such comment is no prose. `capitals`: nor is one in upper case.
#            Otherwise the word counts only when many tests have it.
#   setup    It says how to run the test, so it also counts in a test that has a golden file.
- word: 'expect(?:ed|s)?(?:[ _-](?:output|stdout))?:'
  value: ' ?(.*?)'
  means: a line of output
  effects: 'stdout: $1'
  trust: always
- word: 'expect(?:ed|s)?[ _-]stderr:'
  value: ' ?(.*?)'
  means: a line of standard error
  effects: 'stderr: $1'
  trust: always
- word: 'expect(?:ed|s)?[ _-](?:exit|return|status)(?:[ _-]?(?:code|status))?:?'
  value: '\s*(\d+)\s*'
  means: the exit status
  effects: 'exit: $1'
  setup: true
  trust: always
- word: 'expect(?:ed|s)?[ _-](?:[a-z]+[ _-]){0,2}error:'
  value: '\s*(.*?)'
  means: a failure, with this text in standard error
  effects: &failure 'exit: nonzero, message: { line: 0, contains: $1 }'
  trust: always
- word: 'expect(?:ed|s)?[ _-](?:[a-z]+[ _-])?error (?:at |on )?line'
  value: ' (\d+)\s*'
  means: a failure, with this number in standard error
  effects: 'exit: nonzero, message: { line: 0, regex: ''\b${1}\b'' }'
  trust: always
- word: 'expect(?:ed|s)?[ _-](?:[a-z]+[ _-])?(?:error|failure|fail)'
  value: '\s*'
  means: a failure, with any message
  effects: 'exit: nonzero, message: { line: 0 }'
  trust: always
- word: '(?:stdout|output|prints?|result):|=>'
  value: ' ?(.*?)'
  means: a line of output
  effects: 'stdout: $1'
- word: 'stderr:'
  value: ' ?(.*?)'
  means: a line of standard error
  effects: 'stderr: $1'
- word: 'error:'
  value: '\s*(.*?)'
  means: a failure, with this text in standard error
  effects: *failure
  trust: capitals
- word: '(?:exit|returns?|status)(?:[ _-]?(?:code|status))?:'
  value: '\s*(\d+)\s*'
  means: the exit status
  effects: 'exit: $1'
  setup: true
  trust: capitals
- word: '(?:args|flags|options):'
  value: '(.*?)'
  means: arguments
  effects: 'args: $1'
  setup: true
  trust: capitals
- word: '(?:stdin|input):'
  value: ' ?(.*?)'
  means: a line of input
  effects: 'stdin: $1'
  setup: true
  trust: capitals
- word: 'skip:'
  value: '\s*(.+?)'
  means: a reason to skip the test
  effects: 'skip: $1'
  setup: true
  trust: capitals
- word: 'nontest|not a test'
  value: '\s*'
  means: a file that is no test
  effects: 'ignore: true'
  trust: always
# These state something that cannot be guessed, so they have no effects.
- { word: 'expect(?:ed|s)?(?:[_-][a-z]+)+:?', value: '(?:\s.*)?', trust: always }
- { word: '~[|^]*\s*(?:error|warn)|\{ dg-[a-z-]+', value: '.*', trust: always }
- { word: '\[line', value: ' \d+\] [Ee]rror.*', trust: always }
- { word: 'check(?:-[a-z]+)?:|error', value: '(?:\s.*)?', trust: capitals }
- { word: 'cmd:', value: '.*', trust: capitals, setup: true }
- { word: 'out:', value: '.*', setup: true }
- { word: '(?:expect[a-z]*|should)(?: [a-z]+){0,2}:?', value: '(?:\s.*)?' }
