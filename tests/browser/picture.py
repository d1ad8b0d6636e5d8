"""Takes the README's picture: the top of the report of the run that the README shows."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from browser import launch

with TemporaryDirectory() as folder, launch("chromium") as browser:
    subprocess.run(["lapse", "run", "lock-fast-clock", "--sim", "--out", folder], check=True)
    browser.open(Path(folder) / "report.html")
    browser.photograph(Path(sys.argv[1]), down_to=".finding")
