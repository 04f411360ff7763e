"""Removes what programs put into a plain body: PGP's wrapping and uuencoded files."""

import re

_SIGNED = re.compile(r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:\w+: .*\n)*", re.M)
_PGP_BLOCK = re.compile(
    r"^-----BEGIN PGP [A-Z ]{1,20}-----$.*?(?:^-----END PGP [A-Z ]{1,20}-----$|\Z)", re.M | re.S
)
_UUENCODED = re.compile(r"^begin [0-7]{3} .*\n(?:M[ -`]{60}\n)++(?:[ -`]{0,61}\n){0,2}(?:end$)?", re.M)


def without_armour(body: str) -> str:
    if "-----BEGIN PGP " in body:
        body, signed = _SIGNED.subn("", body)
        body = _PGP_BLOCK.sub("", body.replace("\n- -", "\n-") if signed else body)
    return _UUENCODED.sub("", body) if "\nM" in body and "begin " in body else body
