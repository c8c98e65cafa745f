# A file that must stay as it is can keep its directives beside it, in FILE.expect.
echo unsat
exit 20
