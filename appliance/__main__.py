"""`python -m appliance` is the `fingerspell` program."""

import sys

from appliance.commands import main

sys.exit(main())
