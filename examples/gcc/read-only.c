/* A constant cannot be assigned to, and a variable cannot be defined twice. */
/* { dg-do compile } */

const int limit = 3;
int count = 0; /* { dg-message "note: previous definition" } */
int count = 1; /* { dg-error "redefinition of 'count'" } */

void raise_limit(void)
{
  limit = 4;
  /* { dg-error "read-only variable" "" { target *-*-* } .-1 } */
}
