import sys

from mnemogate_client.cli import main

sys.exit(main())
