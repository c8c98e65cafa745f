# A tester is another run of each test. Ours is called strict, and adds -u, under which an unset
# variable is an error.
# DISABLE-TESTER: strict
# EXPECT: []
echo "[$never_set]"
