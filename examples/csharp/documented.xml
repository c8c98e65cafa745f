<?xml version="1.0"?>
<doc>
    <assembly>
        <name>documented.cs.tmp</name>
    </assembly>
    <members>
        <member name="T:Program">
             <summary>Does nothing, successfully.</summary>
            </member>
    </members>
</doc>
