#!/usr/bin/env python3
"""Written by `regress lit --write-launcher`. It takes the place of llvm-lit."""

import os
import sys

REGRESS = "@REGRESS@"

if __name__ == "__main__":
    # The build's own launcher knows its lit, and which build folder each source folder has.
    beside = os.path.join(os.path.dirname(os.path.abspath(__file__)), "llvm-lit")
    if os.path.exists(beside) and not os.path.samefile(beside, __file__):
        os.environ.setdefault("REGRESS_LIT", beside)
    os.execv(REGRESS, [REGRESS, "lit", *sys.argv[1:]])
