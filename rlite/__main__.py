"""`python -m rlite`."""

import sys

from rlite.cli.main import main

sys.exit(main())
