// <Title>Documentation comments reach the XML file</Title>
// <Expects Status=Success/>

/// <summary>Does nothing, successfully.</summary>
public class Program
{
    static void Main()
    {
    }
}
