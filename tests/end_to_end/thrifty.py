"""The command with a small speech cache, since filling one would take most of a test's time."""

import sys

from firmware_app.cli import main

if sys.argv[1] in ("run", "replay"):
    from firmware_app.modules.formation import speech_cache

    speech_cache.MAX_BYTES = 200_000
sys.exit(main())
