#!/usr/bin/env python3
"""`trustsurvey export`, as a script."""

import sys

from trustsurvey.cli import main

if __name__ == "__main__":
    main(["export", *sys.argv[1:]], prog_name="trustsurvey")
