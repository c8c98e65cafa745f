# The exit status must be 0, unless the test expects another.
# EXPECT: (error "unexpected end of file")
# EXIT: 1
echo '(error "unexpected end of file")'
exit 1
