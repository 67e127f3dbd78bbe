"""The few messages about accounts. Their links start with BASE_URL, never a request's host."""

import logging
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

from memory.errors import Conflict

logger = logging.getLogger(__name__)


class NotSent(Conflict):
    default_code = "mail-not-sent"


class ServerDown(NotSent):
    """It was out of reach, or said to come back."""


def send(name: str, address: str, **context: object) -> None:
    """The template's first line is the subject."""
    if not settings.SENDS_MAIL:
        raise NotSent("This server sends no mail. Its operator can set MNEMOGATE_SMTP.")
    subject, _, body = render_to_string(f"accounts/mail/{name}.txt", context).partition("\n")
    try:
        send_mail(subject, body.strip() + "\n", None, [address])
    except (OSError, ValueError) as error:
        # The error's own words may quote the address.
        logger.warning("A message (%s) was not sent: %s.", name, type(error).__name__)
        failure = NotSent if _is_final(error) else ServerDown
        raise failure("The mail server did not take the message. Try again later.") from None


def _is_final(error: Exception) -> bool:
    if isinstance(error, SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    return isinstance(error, ValueError) or getattr(error, "smtp_code", 0) >= 500
