# This one is skipped. `regress 0 -v` says why.
# REQUIRES: telepathy
# EXPECT: the number that you are thinking of
echo 7
