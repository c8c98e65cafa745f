# A test runs only in a build that has the features it needs. These come from levels.yaml;
# a solver is asked for its own.
# REQUIRES: pipes
# REQUIRES: no-telepathy
# EXPECT: SAT
echo sat | tr '[:lower:]' '[:upper:]'
