"""A UDP relay on loopback that loses, delays, reorders and doubles datagrams."""

import heapq
import itertools
import random
import select
import socket
import threading
import time
from collections import namedtuple

Datagram = namedtuple("Datagram", "time upward data")


def loopback_socket():
    made = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    made.bind(("127.0.0.1", 0))
    return made


class Relay:
    """Clients connect to `address`. Each way takes latency +- jitter seconds. With `keep`, `seen`
    lists all that was sent."""

    def __init__(self, daemon, latency=0.0, jitter=0.0, loss=0.0, doubling=0.0, keep=False):
        host, port = daemon.address.split(":")
        self.target = host, int(port)
        self.latency, self.jitter, self.loss, self.doubling = latency, jitter, loss, doubling
        self.keep, self.seen, self.lost = keep, [], 0
        self.front = loopback_socket()
        self.address = "%s:%d" % self.front.getsockname()
        self.backs, self.clients = {}, {}
        self.flying, self.order, self.random = [], itertools.count(), random.Random(1)
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self.serve)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.thread.join()
        for each in [self.front, *self.clients]:
            each.close()

    def serve(self):
        while not self.stopping.is_set():
            wait = self.flying[0][0] - time.monotonic() if self.flying else 0.05
            for ready in select.select([self.front, *self.clients], [], [], max(wait, 0))[0]:
                self.take(ready, *ready.recvfrom(65536))
            while self.flying and self.flying[0][0] <= time.monotonic():
                _, _, way_out, data, to = heapq.heappop(self.flying)
                way_out.sendto(data, to)

    def back_of(self, client):
        if client not in self.backs:
            self.backs[client] = loopback_socket()
            self.clients[self.backs[client]] = client
        return self.backs[client]

    def take(self, way_in, data, sender):
        now, upward = time.monotonic(), way_in is self.front
        way_out, to = ((self.back_of(sender), self.target) if upward
                       else (self.front, self.clients[way_in]))
        if self.keep:
            self.seen.append(Datagram(now, upward, data))
        if self.random.random() < self.loss:
            self.lost += 1
            return
        for _ in range(1 + (self.random.random() < self.doubling)):
            due = now + self.latency + self.random.uniform(-self.jitter, self.jitter)
            heapq.heappush(self.flying, (due, next(self.order), way_out, data, to))
