"""A small project to navigate in."""

PASSWORDS = '''\
import hashlib

from shop.crypto.rounds import stretch


def hash_password(password, salt):
    """Turns a password into what is stored."""
    digest = hashlib.sha256(salt + password.encode())
    return stretch(digest)


def check_password(password, salt, stored):
    return hash_password(password, salt) == stored
'''
ROUNDS = """\
def stretch(digest):
    for _ in range(1000):
        digest = mix(digest)
    return digest


def mix(digest):
    return spin(digest)


def spin(digest):
    return twist(digest)


def twist(digest):
    return digest
"""
CART = '''\
class Cart:
    """What a customer is about to buy."""

    def add(self, item):
        self.items.append(item)

    def apply_discount(self, coupon):
        if coupon.expired:
            raise ValueError("the coupon has expired")
        self.discount = coupon.percent
'''
CARRIERS = ("air", "bike", "boat", "drone", "ferry", "horse", "lorry", "rail", "sled", "tram", "van", "walk")
QUESTION = "where is the password hashed with a salt?"
BEST = "shop/auth/passwords.py::hash_password"


def _carrier(name):
    return "\n\n".join(
        f"def {verb}_parcel_by_{name}(parcel):\n    parcel.log('{verb} by {name}')\n    return parcel.weight\n"
        for verb in ("ship", "track")
    )


SHOP = {
    "shop/auth/passwords.py": PASSWORDS,
    "shop/crypto/rounds.py": ROUNDS,
    "shop/cart.py": CART,
    "README.md": "# Shop\n\n## Refunds\n\nA refund reaches the customer within a fortnight.\n",
    ".env": "PASSWORD_SALT=hunter2\n",
} | {f"shop/carriers/{name}.py": _carrier(name) for name in CARRIERS}


def ids(result):
    return [f"{symbol['path']}::{symbol['name']}" for symbol in result["symbols"]]
