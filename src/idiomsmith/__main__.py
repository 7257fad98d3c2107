import sys

from idiomsmith.cli.main import main

sys.exit(main())
