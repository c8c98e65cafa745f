// <Title>Constants are multiplied at compile time</Title>
// <Expects Status=Success/>
class Program
{
    // IL-LABEL: Answer ()
    // IL-NOT: mul
    // IL: ldc.i4.s 0x2a
    // IL-NEXT: ret
    static int Answer()
    {
        return 6 * 7;
    }

    static int Main()
    {
        return Answer() - 42;
    }
}
