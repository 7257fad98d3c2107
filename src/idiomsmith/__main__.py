import sys

from idiomsmith.cli.start import start

sys.exit(start())
