// <Title>An unused variable is a warning, and a used one is not</Title>
// <Expects Status=Warning id=CS0168>idle</Expects>
// <Expects Status=NotIn>busy</Expects>
class Program
{
    static int Main()
    {
        int idle;
        int busy = 0;
        return busy;
    }
}
