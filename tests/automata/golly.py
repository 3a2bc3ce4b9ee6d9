"""Golly's command-line program, as an oracle and as a peer."""

import shutil
import subprocess
from pathlib import Path

BGOLLY = shutil.which("bgolly")
RULE_TABLES = Path("/usr/share/golly/Rules")


def algorithm(rule):
    if rule.title == "wireworld":
        return "RuleLoader"
    if rule.title.startswith("R"):
        return "Larger than Life"
    return "Generations" if len(rule.states) > 2 else "QuickLife"


def run_golly(rule, pattern, generations, *options):
    command = [BGOLLY, "-q", "-q", "-s", f"{RULE_TABLES}/", "-a", algorithm(rule), *options]
    subprocess.run([*command, "-m", str(generations), pattern], check=True, capture_output=True)
