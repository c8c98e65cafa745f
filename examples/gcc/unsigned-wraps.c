/* The optimiser must not assume that an unsigned sum grows. */
/* { dg-do run } */
/* { dg-additional-options "-O2" } */

int main(void)
{
  volatile unsigned largest = -1;
  unsigned value = largest;
  return value + 1 > value;
}
