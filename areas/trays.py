"""Each person's tray, which holds what they added without an area."""

from areas.models import Area, User

PREFIX = "unfiled."  # no name in areas.toml has a dot
LAST = 1_000_000


def tray_name(user: User) -> str:
    return f"{PREFIX}{user.id.hex}"


def tray_of(user: User) -> Area:
    defaults = {"title": "Unfiled", "language": "English", "position": LAST}
    return Area.objects.get_or_create(name=tray_name(user), holder=user, defaults=defaults)[0]
