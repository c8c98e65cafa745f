// <Title>Returning a string from an int method</Title>
// <Expects Status=Error>CS0029.*string.*int</Expects>
class Program
{
    static int Main()
    {
        return "zero";
    }
}
