/* Only the variable that nothing reads gets a warning. */
/* { dg-options "-Wunused-variable" } */

int one(void)
{
  int spare; /* { dg-warning "unused variable 'spare'" } */
  int result = 1; /* { dg-bogus "unused" } */
  return result;
}
