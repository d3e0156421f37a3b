"""Run a command, and print its seconds and the peak gigabytes of its largest process.

A child's peak memory starts at its parent's, so the parent must be as small as this process.
"""

import resource
import subprocess
import sys
import time

UNITS_PER_GIGABYTE = 2**30 if sys.platform == "darwin" else 2**20

start_time = time.perf_counter()
process = subprocess.run(sys.argv[1:], stdout=sys.stderr)
peak_memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start_time, peak_memory / UNITS_PER_GIGABYTE)
sys.exit(process.returncode)
