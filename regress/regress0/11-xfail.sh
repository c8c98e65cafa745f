# A known failure does not fail the run. Once it passes it does, so that the mark gets removed.
# XFAIL: sh has only whole numbers
# EXPECT: 3.5
echo $((7 / 2))
