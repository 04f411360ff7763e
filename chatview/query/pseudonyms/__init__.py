"""Stand-ins for people, addresses and phone numbers."""

from chatview.query.pseudonyms.disguise import LIMITS, TITLE, Disguise

__all__ = ["LIMITS", "TITLE", "Disguise"]
