"""A web service that is slow to start. The release "broken" never gets healthy.

Usage: shop.py PORT RELEASE PID_FILE. It replaces the instance that the file names.
"""

import contextlib
import os
import pathlib
import signal
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

START_SECONDS = 2
port, release, pid_file = int(sys.argv[1]), sys.argv[2], pathlib.Path(sys.argv[3])


class Shop(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(500 if release == "broken" else 200)
        self.end_headers()
        self.wfile.write(release.encode())


with contextlib.suppress(FileNotFoundError, ProcessLookupError):
    os.kill(int(pid_file.read_text()), signal.SIGKILL)

# Like a service manager, return before the service is ready.
if pid := os.fork():
    pid_file.write_text(str(pid))
    sys.exit()

os.setsid()
for stream in range(3):
    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
time.sleep(START_SECONDS)
ThreadingHTTPServer(("127.0.0.1", port), Shop).serve_forever()
