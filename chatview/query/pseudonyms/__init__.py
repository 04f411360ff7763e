"""Stand-ins for people, addresses and phone numbers."""

from chatview.query.pseudonyms.disguise import Disguise

__all__ = ["Disguise"]
