# Standard error must be empty, unless the test expects something there.
# EXPECT: unknown
# EXPECT-ERROR: warning: the logic is not set
echo 'warning: the logic is not set' >&2
echo unknown
