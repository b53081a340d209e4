"""RSA keys that all the tests share, since each takes a tenth of a second to make."""

from functools import cache

from cryptography.hazmat.primitives.asymmetric.rsa import generate_private_key
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


@cache
def shared_key(number):
    """The same private key for the same number. A platform starts with 0, and a studio with 1."""
    return generate_private_key(public_exponent=65537, key_size=2048)


def public_pem(key):
    return key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()
