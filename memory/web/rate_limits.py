"""How often a key may call. Counts are in Redis or in this process, never in the database.

Each key has a bucket that holds a minute's worth of calls and refills evenly. One number describes
it: the time at which it will be full again.
"""

import logging
import math
import re
import threading
import time
from functools import cache
from typing import TYPE_CHECKING, cast

from cachetools import TTLCache
from django.conf import settings

from memory.errors import TooFast

if TYPE_CHECKING:
    from redis import Redis

logger = logging.getLogger("memory.web.rates")

MINUTE = 60
#: After Redis fails, requests leave it alone for this long rather than each time out on it.
REDIS_REST_SECONDS = 5

_PROPOSING = re.compile(r"/api/v1/proposals(/[^/]+/revisions)?")
# By Redis's clock, so that machines need not agree on the time.
_TAKE = """
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local full_at = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now) + ARGV[1]
local wait = full_at - now - ARGV[2]
if wait > 0.001 then return math.ceil(wait) end
redis.call('SET', KEYS[1], string.format('%.6f', full_at), 'EX', ARGV[2])
return 0
"""

_full_at: TTLCache[str, float] = TTLCache(100_000, MINUTE)
_lock = threading.Lock()
_redis_rests_until = 0.0


def is_proposing(method: str, path: str) -> bool:
    return method == "POST" and bool(_PROPOSING.fullmatch(path))


def spend(key_id: str, method: str, path: str) -> None:
    what = "proposals" if is_proposing(method, path) else "requests"
    most = settings.RATES_PER_MINUTE[what]
    if most and (wait := _take(f"{key_id}:{what}", MINUTE / most)):
        raise TooFast(f"This key is past its limit of {most:,} {what} a minute.", wait)


@cache
def redis_at(url: str) -> "Redis":
    """A client that gives up quickly, since a request is waiting for it."""
    from redis import Redis  # slow to load, and embedded mode does without it
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    once_more = Retry(NoBackoff(), 1)
    return Redis.from_url(url, socket_timeout=0.5, socket_connect_timeout=0.5, retry=once_more)


def _take(bucket: str, cost: float) -> int:
    """The seconds to wait, or 0 if the call may go on."""
    global _redis_rests_until
    if settings.REDIS_URL and time.monotonic() >= _redis_rests_until:
        name = f"{settings.CELERY_TASK_DEFAULT_QUEUE}:rate:{bucket}"
        try:
            return cast(int, redis_at(settings.REDIS_URL).eval(_TAKE, 1, name, cost, MINUTE))
        except Exception as error:
            _redis_rests_until = time.monotonic() + REDIS_REST_SECONDS
            logger.warning("Redis failed (%s). Each process counts alone.", type(error).__name__)
    return _take_here(bucket, cost)


def _take_here(bucket: str, cost: float) -> int:
    with _lock:
        now = time.monotonic()
        full_at = max(_full_at.get(bucket, now), now) + cost
        if (wait := full_at - now - MINUTE) > 0.001:
            return math.ceil(wait)
        _full_at[bucket] = full_at
        return 0
