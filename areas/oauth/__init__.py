"""OAuth 2.1 for hosted agents, through django-oauth-toolkit.

Consent makes an ordinary `Token`, which holds the areas and scope and is revoked like any other.
The toolkit's short-lived access tokens only point to it, by user and client.
"""
