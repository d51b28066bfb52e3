#!/usr/bin/env python3
"""`trustsurvey calibrate`, as a script."""

import sys

from trustsurvey.cli import main

if __name__ == "__main__":
    main(["calibrate", *sys.argv[1:]], prog_name="trustsurvey")
