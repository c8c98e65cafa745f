# Each of these lines is a run of its own, against the same expectations.
# COMMAND-LINE: -f
# COMMAND-LINE: -o noglob
# EXPECT: *
echo *
