# A misspelt directive is an error, and never a test that quietly checks less.
# SCRUBBER: grep -o -e '^ERROR.*' -e 'did you mean.*' -e '^status.*'
# EXPECT: ERROR typo.sh
# EXPECT: did you mean `EXPECT:`?
# EXPECT: status 1
folder=$(mktemp -d) && cd "$folder" || exit
printf '# EXEPCT: sat\n# EXIT: 0\n' >typo.sh
echo 'suites: { demo: { format: directives, include: "*.sh", binary: sh } }' >levels.yaml
unset TEST_REGEX CLICOLOR_FORCE
regress 0
echo "status $?"
rm -r "$folder"
