"""fetcher.py PORT PATH COUNT: COUNT clients fetch one path of a daemon on loopback, over and over.

It prints a line once they have started, and for each line that it reads, the answers so far.
"""

import json
import os
import sys
import threading
import time
from collections import Counter
from http.client import HTTPConnection

counts = Counter({"served": 0, "refused": 0})


def fetch(port: int, path: str) -> None:
    while True:
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", path, headers={"Authorization": f"Bearer {os.environ['TOKEN']}"})
        response = connection.getresponse()
        counts["served" if response.status == 200 else "refused"] += 1
        while response.read(1 << 20):
            pass
        connection.close()
        if response.status != 200:
            time.sleep(0.1)


if __name__ == "__main__":
    for _ in range(int(sys.argv[3])):
        threading.Thread(target=fetch, args=(int(sys.argv[1]), sys.argv[2]), daemon=True).start()
    print("{}", flush=True)
    for _line in sys.stdin:
        print(json.dumps(counts), flush=True)
