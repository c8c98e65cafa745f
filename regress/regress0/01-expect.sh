# Each test here is run as `sh FILE`, and says in its comments what must come of that.
# An EXPECT line is one line of standard output, and may stand anywhere in the file.

# EXPECT: sat
echo sat

# Indentation does not count.
# EXPECT: (model)
echo '    (model)'
