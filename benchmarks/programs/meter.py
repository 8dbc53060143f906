"""Run a command, and write what it used to a file: `meter.py FILE COMMAND...`.

Linux starts a child's peak memory at its parent's, so the parent has to be a small process such as this one.
"""

import os
import sys
import time

if __name__ == "__main__":
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
    wall = time.perf_counter() - began
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    with open(sys.argv[1], "w") as file:  # noqa: PTH123
        print(usage.ru_utime + usage.ru_stime, wall, megabytes, file=file)
    sys.exit(os.waitstatus_to_exitcode(status))
