"""Building the largest class that an exam may have, on all cores."""

from pathlib import Path
from tempfile import TemporaryDirectory

from measure import build

from autograde.issuing.papers import MAX_PAPERS

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(f"{MAX_PAPERS:,} papers  build  {build(MAX_PAPERS, 'exam', Path(scratch))}")
