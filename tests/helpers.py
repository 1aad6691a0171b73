import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from scipy.stats import chisquare

DATA = Path(__file__).parent / "data"
SEQUENCES = json.loads((DATA / "sequences.json").read_text())
VECTORS = json.loads((DATA / "vectors.json").read_text())


def run_python(code, **environment):
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment, timeout=300
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def assert_uniform(samples, population):
    tally = Counter(samples)
    assert set(tally) <= set(population)
    assert len(samples) >= 8 * len(population)
    assert chisquare([tally[member] for member in population]).pvalue > 1e-4
