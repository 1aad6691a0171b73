import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from scipy.stats import chi2_contingency, chisquare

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


def assert_follows(samples, law):
    """Outcomes expected fewer than five times are pooled."""
    tally, total = Counter(samples), len(samples)
    assert all(law.get(outcome, 0) > 0 for outcome in tally)
    cells = [(tally[outcome], float(p * total)) for outcome, p in law.items() if p * total >= 5]
    rest = total - sum(seen for seen, _ in cells), total - sum(expected for _, expected in cells)
    cells += [rest] * (rest[1] > 1e-6)
    assert len(cells) == 1 or chisquare(*zip(*cells, strict=True)).pvalue > 1e-4


def same_law_pvalue(first, second):
    tallies = Counter(first), Counter(second)
    common = [outcome for outcome, count in (tallies[0] + tallies[1]).items() if count >= 20]
    table = [
        [*(tally[outcome] for outcome in common), 1 + tally.total() - sum(map(tally.__getitem__, common))]
        for tally in tallies
    ]
    return chi2_contingency(table).pvalue
