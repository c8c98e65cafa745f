// <Title>Overflow throws under -checked</Title>
// <Expects Status=Success/>
// <Options>-checked+</Options>
// <CmdLine>2147483647</CmdLine>
class Program
{
    static int Main(string[] args)
    {
        try
        {
            return int.Parse(args[0]) + 1 < 0 ? 1 : 2;
        }
        catch (System.OverflowException)
        {
            return 0;
        }
    }
}
