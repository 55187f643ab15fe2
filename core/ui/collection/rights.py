"""The collections, as the person at this page may use them. Ask anew for each action, since a sign-in can end."""

from ...hosting.collections import VisitorCollections
from ...store.collections import Collections
from ..site import access
from ..state import store


def collections() -> Collections:
    database = store().database
    if access.is_owner():
        return Collections(database)
    return VisitorCollections(database, access.viewer(), access.pass_check())
