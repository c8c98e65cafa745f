# A scrubber removes what changes from run to run, before the comparison.
# SCRUBBER: sed -e 's/k![0-9]*/k!N/'
# ERROR-SCRUBBER: grep -v '^statistics'
# EXPECT: (define-fun k!N () Int 3)
echo "(define-fun k!$$ () Int 3)"
echo "statistics: process $$" >&2
