"""When an answer is due, under Article 12(3) of the GDPR and Regulation 1182/71."""

from calendar import SATURDAY, monthrange
from collections.abc import Collection
from datetime import date, timedelta

EXTENDED_MONTHS = 3


def due_date(received: date, holidays: Collection[date], months: int = 1) -> date:
    """The same day of a later month, or that month's last, and then the next working day."""
    year, month = divmod(received.year * 12 + received.month - 1 + months, 12)
    due = date(year, month + 1, min(received.day, monthrange(year, month + 1)[1]))
    while due.weekday() >= SATURDAY or due in holidays:
        due += timedelta(days=1)
    return due
