"""`python -m lifewright`."""

import sys

from lifewright.cli.main import main

sys.exit(main())
